import type { X509Certificate } from 'node:crypto';
import { InputError } from '../base/errors.js';
import { ageOf, isDueForRenewal, issueCa, issueLeaf, type Lifetimes } from './issue.js';
import {
  coversNames,
  isNotYetValid,
  isSignedBy,
  isValidAt,
  readCertificates,
  readKeyPair,
  toPemBundle,
  type KeyPair,
} from './pem.js';

/**
 * The certificates that the replicas share through a Secret. They show how far a rotation has come, so any replica can
 * continue it.
 */
export interface CertificateSet {
  /** The newest CA. */
  ca: KeyPair;
  /** Earlier CAs, which stay trusted until no replica serves a leaf that they signed. */
  previousCas: X509Certificate[];
  leaf: KeyPair;
}

/** The names and lifetimes of the certificates to issue. */
export interface CertificateSpec {
  names: readonly string[];
  lifetimes: Lifetimes;
}

/** Returns a rotation's intervals. They shrink with short lifetimes, so a rotation ends before anything expires. */
export function rotationTimingOf({ leaf }: Lifetimes): {
  checkIntervalMs: number;
  propagationMs: number;
  overlapMs: number;
} {
  return {
    checkIntervalMs: Math.min(leaf / 20, 30_000),
    /** The time allowed for every API server to see a new caBundle. */
    propagationMs: Math.min(leaf / 10, 60_000),
    /** The time allowed for every replica to load a new leaf. */
    overlapMs: Math.min(leaf / 3, 3_600_000),
  };
}

/** Returns the CAs that clients must trust, newest first. */
export function trustedCasOf({ ca, previousCas }: CertificateSet): X509Certificate[] {
  return [ca.certificate, ...previousCas];
}

/** Parses a Secret's decoded data. Throws an `InputError` that says how it is damaged. */
export function readCertificateSet(files: Record<string, string | undefined>): CertificateSet {
  const ca = readKeyPair(files, 'ca');
  if (!ca.certificate.ca || ca.certificate.publicKey.asymmetricKeyType !== 'ec')
    throw new InputError('ca.crt is not an elliptic-curve CA');
  const certs = {
    ca: ca,
    previousCas: readCertificates(ca.pem, 'ca.crt').slice(1),
    leaf: readKeyPair(files, 'tls'),
  };
  if (!trustedCasOf(certs).some((trusted) => isSignedBy(certs.leaf.certificate, trusted))) {
    throw new InputError('tls.crt is not signed by ca.crt');
  }
  return certs;
}

/** Serializes a certificate set to the files that `readCertificateSet` reads. */
export function toSecretFiles(certs: CertificateSet): Record<string, string> {
  const { ca, leaf } = certs;
  return {
    'ca.crt': toPemBundle(trustedCasOf(certs)),
    'ca.key': ca.key,
    'tls.crt': leaf.pem,
    'tls.key': leaf.key,
  };
}

/** Checks whether an API server that trusts the set's CAs would accept a leaf at `now`. */
export function isLeafTrusted(leaf: X509Certificate, certs: CertificateSet, now: number): boolean {
  return (
    isValidAt(leaf, now) &&
    trustedCasOf(certs).some((trusted) => isValidAt(trusted, now) && isSignedBy(leaf, trusted))
  );
}

/** Checks whether the CA or leaf is not valid yet, which means that its issuer's clock was ahead. */
export function isFromTheFuture({ ca, leaf }: CertificateSet, now: number): boolean {
  return isNotYetValid(ca.certificate, now) || isNotYetValid(leaf.certificate, now);
}

/** Issues a new CA and leaf. Those of `previousCas` that are still valid stay trusted. */
export async function issueCertificateSet(
  { names, lifetimes }: CertificateSpec,
  previousCas: X509Certificate[],
  now = Date.now(),
): Promise<CertificateSet> {
  const ca = await issueCa(lifetimes, now);
  return {
    ca,
    previousCas: previousCas.filter((old) => isValidAt(old, now)),
    leaf: await issueLeaf(ca, names, lifetimes, now),
  };
}

/**
 * Returns the certificates after the next rotation step, with a log message, or `undefined` if no step is due. A CA is
 * rotated in three steps: add a second CA, switch the leaf to it, drop the first. `isCaPropagated` says whether the API
 * servers have had time to trust the newest CA.
 */
export async function nextRotationStep(
  current: CertificateSet,
  spec: CertificateSpec,
  isCaPropagated: boolean,
  now = Date.now(),
): Promise<{ certs: CertificateSet; step: string } | undefined> {
  const { ca, previousCas } = current;
  const leaf = current.leaf.certificate;
  const isUsable = isLeafTrusted(leaf, current, now) && coversNames(leaf, spec.names);
  if (!isValidAt(ca.certificate, now)) {
    const certs = await issueCertificateSet(spec, previousCas, now);
    return {
      step: `replaced ${isNotYetValid(ca.certificate, now) ? 'a CA that is not valid yet' : 'an expired CA'}`,
      certs: isUsable ? { ...certs, leaf: current.leaf } : certs,
    };
  }

  const isSignedByNewestCa = isSignedBy(leaf, ca.certificate);
  if (isSignedByNewestCa && isDueForRenewal(ca.certificate, now)) {
    return {
      step: 'added a new CA',
      certs: {
        ...current,
        ca: await issueCa(spec.lifetimes, now),
        previousCas: [ca.certificate, ...previousCas.filter((old) => isValidAt(old, now))],
      },
    };
  }
  if (!isUsable || (isSignedByNewestCa ? isDueForRenewal(leaf, now) : isCaPropagated)) {
    return {
      step: 'renewed the certificate',
      certs: { ...current, leaf: await issueLeaf(ca, spec.names, spec.lifetimes, now) },
    };
  }
  if (
    previousCas.length > 0 &&
    isSignedByNewestCa &&
    isCaPropagated &&
    ageOf(leaf, now) >= rotationTimingOf(spec.lifetimes).overlapMs
  ) {
    return { step: 'dropped the old CA', certs: { ...current, previousCas: [] } };
  }
  return undefined;
}
