import type { IncomingMessage } from 'node:http';
import { TLSSocket, type PeerCertificate } from 'node:tls';
import type { Caller, HomeCluster } from '../access/home-cluster.js';
import { proxiedCaller } from '../aggregated/front-proxy.js';
import { SEARCH_API } from '../aggregated/names.js';
import type { ClientCas } from './client-cas.js';

/** Matches a bearer token. The length limit exceeds any token from Kubernetes or an identity provider. */
const BEARER = /^Bearer +([!-~]{1,16000})$/i;

/** The subject attribute that holds a user's UID, and the `extra` key for a client certificate's hash. */
const [UID_ATTRIBUTE, CREDENTIAL_ID] = ['1.3.6.1.4.1.57683.2', 'authentication.kubernetes.io/credential-id'];

/** Checks which of the home cluster's CAs signed a connection's client certificate. */
export type CaVerifier = Pick<ClientCas, 'isFromUserCa' | 'proxyFor'>;

/**
 * Identifies the caller as an API server does: by the front proxy's headers, the client certificate, or else the bearer
 * token. No other header is trusted, and without a `caVerifier` no certificate is. Returns `undefined` if the caller is
 * unauthenticated or anonymous.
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

/** The error message for a caller that `mayQuery` rejects. */
export const MAY_NOT_QUERY_MESSAGE = `you may not ask this index: it takes the right to list ${SEARCH_API.resource}.${SEARCH_API.group} in its home cluster`;

/** Checks the permission that the home cluster's API server would require for a query to an aggregated index. */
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
  // For a closed socket, Node returns null despite its types. The spread turns that into an empty object.
  const user = userOfCertificate({ ...socket.getPeerCertificate() });
  if (!user) return undefined;
  const proxy = caVerifier.proxyFor(socket);
  return (
    (proxy && proxiedCaller(request, user.name, proxy)) ??
    (caVerifier.isFromUserCa(socket) ? user : undefined)
  );
}

/**
 * Maps a certificate to a user: the common name is the username, and each organization is a group. Returns `undefined`
 * if it has no common name or has expired, since a connection can outlive its certificate.
 */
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
