import type { IncomingMessage } from 'node:http';
import { TLSSocket, type PeerCertificate } from 'node:tls';
import type { Caller, Home } from '../access/home.js';

/** Longer than any token of Kubernetes or of an identity provider. */
const BEARER = /^Bearer +([!-~]{1,16000})$/i;

/** Where Kubernetes puts a uid in a certificate's subject, and the certificate's hash in `extra`. */
const [UID_ATTRIBUTE, CREDENTIAL_ID] = ['1.3.6.1.4.1.57683.2', 'authentication.kubernetes.io/credential-id'];

/**
 * Who a request is from, by its client certificate or else its bearer token, as at an API server. No other header
 * counts. `trustsCertificate` says whether the connection's certificate was verified against the home's client CA.
 */
export async function identify(
  request: IncomingMessage,
  home: Pick<Home, 'callerOf'>,
  trustsCertificate?: (socket: TLSSocket) => boolean,
): Promise<Caller | undefined> {
  const { socket } = request;
  const isCertified = socket instanceof TLSSocket && trustsCertificate?.(socket);
  const [, token] = BEARER.exec(request.headers.authorization ?? '') ?? [];
  const caller =
    (isCertified ? holderOf(socket.getPeerCertificate()) : undefined) ??
    (token === undefined ? undefined : await home.callerOf(token));
  const isAnonymous =
    !caller ||
    ['', 'system:anonymous'].includes(caller.name) ||
    caller.groups.includes('system:unauthenticated');
  return isAnonymous ? undefined : caller;
}

/** The common name is the user, and each organization a group. A connection may outlive its certificate. */
function holderOf({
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
