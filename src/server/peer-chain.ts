import { X509Certificate } from 'node:crypto';
import type { DetailedPeerCertificate, TLSSocket } from 'node:tls';
import { readableCertificates, isSignedBy, isValidAt } from '../certificates/pem.js';

const MAX_DEPTH = 10;

/**
 * Whether signatures lead from a peer's certificate to a CA of a PEM bundle. TLS says only that one of all the CAs
 * that a server takes is behind it, and Node links a chain by names alone.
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
