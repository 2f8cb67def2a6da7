import { randomUUID, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import type { generate } from 'selfsigned';
import { expiryOf, type KeyPair } from './pem.js';

/** How long issued certificates are valid, in milliseconds. */
export interface Lifetimes {
  leaf: number;
  ca: number;
}

type GenerateOptions = NonNullable<Parameters<typeof generate>[1]>;

const CA_NAME = 'kube-usher CA';
/** Certificates are backdated, so that an API server whose clock is behind ours accepts a new one too. */
const BACKDATE_MS = 3_600_000;

/** The elliptic curve of every key that kube-usher generates, under its NIST and OpenSSL names. */
export const CURVE = { nist: 'P-256', openssl: 'prime256v1' } as const;

const CA_EXTENSIONS: GenerateOptions['extensions'] = [
  { name: 'basicConstraints', cA: true, pathLenConstraint: 0, critical: true },
  { name: 'keyUsage', keyCertSign: true, critical: true },
];

/** Issues a self-signed CA, valid from an hour before `now`. */
export function issueCa(lifetimes: Lifetimes, now = Date.now()): Promise<KeyPair> {
  // Two CAs share a bundle during a rotation, so each gets a unique name.
  return issue(`${CA_NAME} ${randomUUID()}`, now, now + lifetimes.ca, {
    extensions: CA_EXTENSIONS,
  });
}

/** Reissues a CA with the same name and key but new dates, so either certificate verifies the leaves of both. */
export function renewCa({ certificate, key }: KeyPair, lifetimes: Lifetimes, now: number): Promise<KeyPair> {
  const publicKey = certificate.publicKey.export({ type: 'spki', format: 'pem' }).toString();
  return issue(certificate.subject.replace(/^CN=/, ''), now, now + lifetimes.ca, {
    extensions: CA_EXTENSIONS,
    keyPair: { privateKey: key, publicKey },
  });
}

/** Issues a serving certificate, which expires no later than its CA. */
export function issueLeaf(
  ca: KeyPair,
  names: readonly string[],
  lifetimes: Lifetimes,
  now = Date.now(),
): Promise<KeyPair> {
  return issue('kube-usher', now, Math.min(now + lifetimes.leaf, expiryOf(ca.certificate)), {
    ca: { cert: ca.certificate.toString(), key: ca.key },
    extensions: [
      { name: 'basicConstraints', cA: false, critical: true },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: names.map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name })),
      },
    ],
  });
}

async function issue(
  commonName: string,
  now: number,
  expiry: number,
  options: GenerateOptions,
): Promise<KeyPair> {
  const selfsigned = await import('selfsigned');
  const issued = await selfsigned.generate([{ name: 'commonName', value: commonName }], {
    keyType: 'ec',
    curve: CURVE.nist,
    // Anything but this exact spelling silently means SHA-1, which the API server refuses.
    algorithm: 'sha256',
    notBeforeDate: new Date(now - BACKDATE_MS),
    notAfterDate: new Date(expiry),
    ...options,
  });
  const certificate = new X509Certificate(issued.cert);
  return { certificate, pem: certificate.toString(), key: issued.private };
}

/** Checks whether the issuer's name is that of a kube-usher CA. The signature is not verified. */
export function isIssuedByUs(certificate: X509Certificate): boolean {
  return certificate.issuer.startsWith(`CN=${CA_NAME} `);
}

/** Returns the milliseconds since kube-usher issued a certificate, not counting the backdating. */
export function ageOf(certificate: X509Certificate, now: number): number {
  return now - Date.parse(certificate.validFrom) - BACKDATE_MS;
}

/** Checks whether two thirds of a certificate's lifetime have passed. The last third is left for retries. */
export function isDueForRenewal(certificate: X509Certificate, now: number): boolean {
  return ageOf(certificate, now) >= 2 * (expiryOf(certificate) - now);
}
