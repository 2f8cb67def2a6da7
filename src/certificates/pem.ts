import { createPrivateKey, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { catchInputError, InputError } from '../base/errors.js';

/** A certificate and its private key. In `pem`, the certificate may be followed by its chain. */
export interface KeyPair {
  certificate: X509Certificate;
  pem: string;
  key: string;
}

const CERTIFICATE_BLOCK = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Parses PEM certificates. Throws an `InputError` that mentions `name` if there are none or one is damaged. */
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

/** Parses the PEM certificates in a text, skipping damaged ones. */
export function readableCertificates(text: string): X509Certificate[] {
  return (text.match(CERTIFICATE_BLOCK) ?? []).flatMap(
    (block) => catchInputError(() => readCertificates(block, 'a block')) ?? [],
  );
}

/** Parses `<stem>.crt` and `<stem>.key`. Throws an `InputError` if one is missing or damaged, or they do not match. */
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

/** Removes duplicate certificates, keeping the order. */
export function uniqueCertificates(certificates: readonly X509Certificate[]): X509Certificate[] {
  return [...new Map(certificates.map((each) => [each.fingerprint256, each])).values()];
}

/** Concatenates certificates into one PEM bundle. */
export function toPemBundle(certificates: readonly X509Certificate[]): string {
  return certificates.map(String).join('');
}

/** Returns when a certificate expires, in milliseconds since the Unix epoch. */
export function expiryOf(certificate: X509Certificate): number {
  return Date.parse(certificate.validTo);
}

/** Checks whether a certificate has expired, by the local clock. */
export function isExpired(certificate: X509Certificate): boolean {
  return expiryOf(certificate) <= Date.now();
}

/** Checks whether `now` is before a certificate's validity period. */
export function isNotYetValid(certificate: X509Certificate, now: number): boolean {
  return now < Date.parse(certificate.validFrom);
}

/** Checks whether `now` is within a certificate's validity period. */
export function isValidAt(certificate: X509Certificate, now: number): boolean {
  return !isNotYetValid(certificate, now) && now < expiryOf(certificate);
}

/** Checks whether a certificate names the CA as its issuer and is signed by the CA's key. Ignores dates. */
export function isSignedBy(certificate: X509Certificate, ca: X509Certificate): boolean {
  return certificate.issuer === ca.subject && certificate.verify(ca.publicKey);
}

/** Checks whether a certificate covers all of these DNS names and IP addresses. */
export function coversNames(certificate: X509Certificate, names: readonly string[]): boolean {
  return names.every(
    (name) => (isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)) !== undefined,
  );
}
