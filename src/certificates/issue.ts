import { randomUUID, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import type { generate } from 'selfsigned';
import { expiryOf, type KeyPair } from './pem.js';

/** In milliseconds. */
export interface Lifetimes {
  leaf: number;
  ca: number;
}

type GenerateOptions = NonNullable<Parameters<typeof generate>[1]>;

const CA_NAME = 'kube-usher CA';
/** An API server whose clock is behind ours must accept a new certificate too. */
const BACKDATE_MS = 3_600_000;

/** The curve of every key that we make, by its two names. */
export const CURVE = { nist: 'P-256', openssl: 'prime256v1' } as const;

const CA_EXTENSIONS: GenerateOptions['extensions'] = [
  { name: 'basicConstraints', cA: true, pathLenConstraint: 0, critical: true },
  { name: 'keyUsage', keyCertSign: true, critical: true },
];

/** A new CA, valid from an hour ago. */
export function issueCa(lifetimes: Lifetimes, now = Date.now()): Promise<KeyPair> {
  // Two authorities share a bundle during a rotation, so each has a name of its own.
  return issue(`${CA_NAME} ${randomUUID()}`, now, now + lifetimes.ca, {
    extensions: CA_EXTENSIONS,
  });
}

/** The same name and key with new dates, so that either certificate vouches for the leaves of both. */
export function renewCa({ certificate, key }: KeyPair, lifetimes: Lifetimes, now: number): Promise<KeyPair> {
  const publicKey = certificate.publicKey.export({ type: 'spki', format: 'pem' }).toString();
  return issue(certificate.subject.replace(/^CN=/, ''), now, now + lifetimes.ca, {
    extensions: CA_EXTENSIONS,
    keyPair: { privateKey: key, publicKey },
  });
}

/** A new serving certificate, which expires no later than its CA. */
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

/** Whether a CA of ours is named as the issuer. */
export function isIssuedByUs(certificate: X509Certificate): boolean {
  return certificate.issuer.startsWith(`CN=${CA_NAME} `);
}

/** Milliseconds since we issued it. */
export function ageOf(certificate: X509Certificate, now: number): number {
  return now - Date.parse(certificate.validFrom) - BACKDATE_MS;
}

/** After two thirds of its life, which leaves a third for whatever goes wrong. */
export function isDueForRenewal(certificate: X509Certificate, now: number): boolean {
  return ageOf(certificate, now) >= 2 * (expiryOf(certificate) - now);
}
