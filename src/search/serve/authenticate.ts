import type { IncomingMessage } from 'node:http';
import { TLSSocket, type PeerCertificate } from 'node:tls';
import type { Caller, HomeCluster } from '../access/home-cluster.js';
import { proxiedCaller } from '../aggregated/front-proxy.js';
import { SEARCH_API } from '../aggregated/names.js';
import type { ClientCas } from './client-cas.js';

/** Longer than any token of Kubernetes or of an identity provider. */
const BEARER = /^Bearer +([!-~]{1,16000})$/i;

/** Where Kubernetes puts a uid in a certificate's subject, and the certificate's hash in `extra`. */
const [UID_ATTRIBUTE, CREDENTIAL_ID] = ['1.3.6.1.4.1.57683.2', 'authentication.kubernetes.io/credential-id'];

/** Says which of the home's CAs a connection's certificate is from. */
export type CaVerifier = Pick<ClientCas, 'isFromUserCa' | 'proxyFor'>;

/**
 * Who a request is from, as at an API server: by the front proxy's word, its client certificate, or else its bearer
 * token. No other header counts. Without a `certifier`, no certificate does.
 */
export async function authenticateRequest(
  request: IncomingMessage,
  home: Pick<HomeCluster, 'authenticateToken'>,
  caVerifier?: CaVerifier,
): Promise<Caller | undefined> {
  const [, token] = BEARER.exec(request.headers.authorization ?? '') ?? [];
  const caller =
    (caVerifier && authenticateByCertificate(request, caVerifier)) ??
    (token === undefined ? undefined : await home.authenticateToken(token));
  const isAnonymous =
    !caller ||
    ['', 'system:anonymous'].includes(caller.name) ||
    caller.groups.includes('system:unauthenticated');
  return isAnonymous ? undefined : caller;
}

/** The message for a caller whom `mayAsk` refuses. */
export const MAY_NOT_QUERY_MESSAGE = `you may not ask this index: it takes the right to list ${SEARCH_API.resource}.${SEARCH_API.group} in its home cluster`;

/** Whether the home gives a caller the right that its API server demands of a query to an aggregated index. */
export async function mayQuery(caller: Caller, home: Pick<HomeCluster, 'authorize'>): Promise<boolean> {
  const decision = await home.authorize(caller, {
    verb: 'list',
    group: SEARCH_API.group,
    resource: SEARCH_API.resource,
  });
  return decision === 'allowed' || decision === 'by-rbac';
}

function authenticateByCertificate(request: IncomingMessage, caVerifier: CaVerifier): Caller | undefined {
  const { socket } = request;
  if (!(socket instanceof TLSSocket) || !socket.authorized) return undefined;
  // Node gives null for a socket that has closed, whatever its types say.
  const user = userOfCertificate({ ...socket.getPeerCertificate() });
  if (!user) return undefined;
  const proxy = caVerifier.proxyFor(socket);
  return (
    (proxy && proxiedCaller(request, user.name, proxy)) ??
    (caVerifier.isFromUserCa(socket) ? user : undefined)
  );
}

/** The common name is the user, and each organization a group. A connection may outlive its certificate. */
function userOfCertificate({
  subject,
  valid_to: expiry = '',
  fingerprint256 = '',
}: Partial<PeerCertificate>): Caller | undefined {
  const attributes = new Map(Object.entries({ ...subject }) as [string, string | string[]][]);
  const [names = [], groups = [], [uid] = []] = ['CN', 'O', UID_ATTRIBUTE].map((key) =>
    [attributes.get(key) ?? []].flat(),
  );
  const extra = { [CREDENTIAL_ID]: [`X509SHA256=${fingerprint256.replaceAll(':', '').toLowerCase()}`] };
  const name = names.at(-1);
  return name && Date.parse(expiry) > Date.now()
    ? { name, uid, groups: [...groups, 'system:authenticated'], extra }
    : undefined;
}
