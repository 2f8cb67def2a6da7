import { X509Certificate } from 'node:crypto';
import type { DetailedPeerCertificate, TLSSocket } from 'node:tls';
import { intactCertificates, isSignedBy, isValidAt } from '../certificates/pem.js';

const MAX_DEPTH = 10;

/**
 * Whether signatures lead from a peer's certificate to a CA of a PEM bundle. TLS says only that one of all the CAs
 * that a server takes is behind it, and Node links a chain by names alone.
 */
export function chainsTo(socket: TLSSocket, bundle: string): boolean {
  const now = Date.now();
  const authorities = intactCertificates(bundle).filter((authority) => isValidAt(authority, now));
  let link: Partial<DetailedPeerCertificate> | undefined = socket.getPeerCertificate(true);
  let below: X509Certificate | undefined;
  for (let depth = 0; link?.raw && depth < MAX_DEPTH; depth++, link = link.issuerCertificate) {
    const certificate = new X509Certificate(link.raw);
    if (!isValidAt(certificate, now) || (below && !(certificate.ca && isSignedBy(below, certificate))))
      return false;
    if (authorities.some((authority) => isSignedBy(certificate, authority))) return true;
    below = certificate;
  }
  return false;
}
