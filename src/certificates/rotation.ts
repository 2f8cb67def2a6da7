import type { X509Certificate } from 'node:crypto';
import { InputError } from '../base/errors.js';
import { ageOf, isDue, issueAuthority, issueLeaf, type Lifetimes } from './issue.js';
import {
  coversNames,
  isEarly,
  isSignedBy,
  isValidAt,
  readCertificates,
  readKeyPair,
  toBundle,
  type KeyPair,
} from './pem.js';

/** What the replicas share. How far a rotation has come can be read from it, so any replica can go on. */
export interface Material {
  /** The newest CA. */
  authority: KeyPair;
  /** Earlier CAs, trusted until no replica serves a leaf of theirs. */
  retiring: X509Certificate[];
  leaf: KeyPair;
}

/** What the certificates that we issue must be like. */
export interface Policy {
  names: readonly string[];
  lifetimes: Lifetimes;
}

/** The waits of a rotation. Short lifetimes shorten them, so that it always ends before anything expires. */
export function paceOf({ leaf }: Lifetimes): { checkMs: number; settleMs: number; overlapMs: number } {
  return {
    checkMs: Math.min(leaf / 20, 30_000),
    /** For every API server to see a new caBundle. */
    settleMs: Math.min(leaf / 10, 60_000),
    /** For every replica to load a new leaf. */
    overlapMs: Math.min(leaf / 3, 3_600_000),
  };
}

/** The CAs that callers must trust, the newest first. */
export function trustedBy({ authority, retiring }: Material): X509Certificate[] {
  return [authority.certificate, ...retiring];
}

/** Reads a Secret's files. An `InputError` says how they are damaged. */
export function readMaterial(files: Record<string, string | undefined>): Material {
  const authority = readKeyPair(files, 'ca');
  if (!authority.certificate.ca || authority.certificate.publicKey.asymmetricKeyType !== 'ec')
    throw new InputError('ca.crt is not an elliptic-curve CA');
  const material = {
    authority,
    retiring: readCertificates(authority.pem, 'ca.crt').slice(1),
    leaf: readKeyPair(files, 'tls'),
  };
  if (!trustedBy(material).some((trusted) => isSignedBy(material.leaf.certificate, trusted))) {
    throw new InputError('tls.crt is not signed by ca.crt');
  }
  return material;
}

/** The files that `readMaterial` reads. */
export function toFiles(material: Material): Record<string, string> {
  const { authority, leaf } = material;
  return {
    'ca.crt': toBundle(trustedBy(material)),
    'ca.key': authority.key,
    'tls.crt': leaf.pem,
    'tls.key': leaf.key,
  };
}

/** Whether an API server that has the material's CAs accepts a leaf at that time. */
export function isAccepted(leaf: X509Certificate, material: Material, now: number): boolean {
  return (
    isValidAt(leaf, now) &&
    trustedBy(material).some((trusted) => isValidAt(trusted, now) && isSignedBy(leaf, trusted))
  );
}

/** Whether a clock that runs ahead wrote it. */
export function isFromTheFuture({ authority, leaf }: Material, now: number): boolean {
  return isEarly(authority.certificate, now) || isEarly(leaf.certificate, now);
}

/** A new CA and leaf. Those of `retiring` that are valid stay trusted. */
export async function newMaterial(
  { names, lifetimes }: Policy,
  retiring: X509Certificate[],
  now = Date.now(),
): Promise<Material> {
  const authority = await issueAuthority(lifetimes, now);
  return {
    authority,
    retiring: retiring.filter((old) => isValidAt(old, now)),
    leaf: await issueLeaf(authority, names, lifetimes, now),
  };
}

/**
 * The next step, if one is due: publish a second CA, switch the leaf to it, drop the first.
 * `settled` says that the API servers have had time to trust the newest CA.
 */
export async function nextMaterial(
  held: Material,
  policy: Policy,
  settled: boolean,
  now = Date.now(),
): Promise<{ material: Material; step: string } | undefined> {
  const { authority, retiring } = held;
  const leaf = held.leaf.certificate;
  const isUsable = isAccepted(leaf, held, now) && coversNames(leaf, policy.names);
  if (!isValidAt(authority.certificate, now)) {
    const material = await newMaterial(policy, retiring, now);
    return {
      step: `replaced ${isEarly(authority.certificate, now) ? 'a CA that is not valid yet' : 'an expired CA'}`,
      material: isUsable ? { ...material, leaf: held.leaf } : material,
    };
  }

  const onNewestAuthority = isSignedBy(leaf, authority.certificate);
  if (onNewestAuthority && isDue(authority.certificate, now)) {
    return {
      step: 'added a new CA',
      material: {
        ...held,
        authority: await issueAuthority(policy.lifetimes, now),
        retiring: [authority.certificate, ...retiring.filter((old) => isValidAt(old, now))],
      },
    };
  }
  if (!isUsable || (onNewestAuthority ? isDue(leaf, now) : settled)) {
    return {
      step: 'renewed the certificate',
      material: { ...held, leaf: await issueLeaf(authority, policy.names, policy.lifetimes, now) },
    };
  }
  if (
    retiring.length > 0 &&
    onNewestAuthority &&
    settled &&
    ageOf(leaf, now) >= paceOf(policy.lifetimes).overlapMs
  ) {
    return { step: 'dropped the old CA', material: { ...held, retiring: [] } };
  }
  return undefined;
}
