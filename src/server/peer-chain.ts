import { X509Certificate } from 'node:crypto';
import type { DetailedPeerCertificate, TLSSocket } from 'node:tls';
import { readableCertificates, isSignedBy, isValidAt } from '../certificates/pem.js';

const MAX_DEPTH = 10;

/**
 * Checks whether a peer's certificate chains to a CA in one PEM bundle, verifying each signature. The TLS handshake
 * shows only that it chains to one of all the CAs that the server trusts, and Node links the chain by name alone.
 */
export function peerChainsTo(socket: TLSSocket, bundle: string): boolean {
  const now = Date.now();
  const cas = readableCertificates(bundle).filter((ca) => isValidAt(ca, now));
  let link: Partial<DetailedPeerCertificate> | undefined = socket.getPeerCertificate(true);
  let child: X509Certificate | undefined;
  for (let depth = 0; link?.raw && depth < MAX_DEPTH; depth++, link = link.issuerCertificate) {
    const certificate = new X509Certificate(link.raw);
    if (!isValidAt(certificate, now) || (child && !(certificate.ca && isSignedBy(child, certificate))))
      return false;
    if (cas.some((ca) => isSignedBy(certificate, ca))) return true;
    child = certificate;
  }
  return false;
}
