import { createPrivateKey, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { catchInputError, InputError } from '../base/errors.js';

/** A certificate and its private key. `pem` may go on with the chain. */
export interface KeyPair {
  certificate: X509Certificate;
  pem: string;
  key: string;
}

const CERTIFICATE_BLOCK = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** At least one certificate. `name` is for the error. */
export function readCertificates(text: string, name: string): [X509Certificate, ...X509Certificate[]] {
  let certificates: X509Certificate[];
  try {
    certificates = (text.match(CERTIFICATE_BLOCK) ?? []).map((block) => new X509Certificate(block));
  } catch {
    throw new InputError(`${name} holds a damaged certificate`);
  }
  const [first, ...others] = certificates;
  if (!first) throw new InputError(`${name} holds no PEM certificate`);
  return [first, ...others];
}

/** Those certificates of a text that can be read. */
export function readableCertificates(text: string): X509Certificate[] {
  return (text.match(CERTIFICATE_BLOCK) ?? []).flatMap(
    (block) => catchInputError(() => readCertificates(block, 'a block')) ?? [],
  );
}

/** Reads `<stem>.crt` and `<stem>.key`, which must belong together. */
export function readKeyPair(
  files: Readonly<Record<string, string | undefined>>,
  stem: 'ca' | 'tls',
): KeyPair {
  const [pem, key] = [files[`${stem}.crt`], files[`${stem}.key`]];
  if (pem === undefined || key === undefined)
    throw new InputError(`${stem}.${pem === undefined ? 'crt' : 'key'} is missing`);
  const [certificate] = readCertificates(pem, `${stem}.crt`);
  let matches: boolean;
  try {
    matches = certificate.checkPrivateKey(createPrivateKey(key));
  } catch {
    throw new InputError(`${stem}.key holds no unencrypted PEM key`);
  }
  if (!matches) throw new InputError(`${stem}.key is not the key of ${stem}.crt`);
  return { certificate, pem, key };
}

/** Each certificate once, in the order given. */
export function uniqueCertificates(certificates: readonly X509Certificate[]): X509Certificate[] {
  return [...new Map(certificates.map((each) => [each.fingerprint256, each])).values()];
}

/** The certificates as one PEM text. */
export function toPemBundle(certificates: readonly X509Certificate[]): string {
  return certificates.map(String).join('');
}

/** In milliseconds since 1970. */
export function expiryOf(certificate: X509Certificate): number {
  return Date.parse(certificate.validTo);
}

/** Whether a certificate has ended, by our own clock. */
export function isExpired(certificate: X509Certificate): boolean {
  return expiryOf(certificate) <= Date.now();
}

/** Whether a certificate's validity is yet to begin. */
export function isNotYetValid(certificate: X509Certificate, now: number): boolean {
  return now < Date.parse(certificate.validFrom);
}

/** Whether a time is within a certificate's dates. */
export function isValidAt(certificate: X509Certificate, now: number): boolean {
  return !isNotYetValid(certificate, now) && now < expiryOf(certificate);
}

/** Whether a CA is named as the issuer, and its key made the signature. Dates do not count. */
export function isSignedBy(certificate: X509Certificate, ca: X509Certificate): boolean {
  return certificate.issuer === ca.subject && certificate.verify(ca.publicKey);
}

/** Whether a certificate serves for all of these DNS names and addresses. */
export function coversNames(certificate: X509Certificate, names: readonly string[]): boolean {
  return names.every(
    (name) => (isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)) !== undefined,
  );
}
