import type { X509Certificate } from 'node:crypto';
import { InputError } from '../kubernetes/input-error.js';
import { ageOf, isDue, issueAuthority, issueLeaf, type Lifetimes } from './issue.js';
import {
  coversNames,
  isExpired,
  isSignedBy,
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

export function trustedBy({ authority, retiring }: Material): X509Certificate[] {
  return [authority.certificate, ...retiring];
}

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

export function toFiles(material: Material): Record<string, string> {
  const { authority, leaf } = material;
  return {
    'ca.crt': toBundle(trustedBy(material)),
    'ca.key': authority.key,
    'tls.crt': leaf.pem,
    'tls.key': leaf.key,
  };
}

export async function newMaterial(
  { names, lifetimes }: Policy,
  retiring: X509Certificate[],
): Promise<Material> {
  const authority = await issueAuthority(lifetimes);
  return {
    authority,
    retiring: retiring.filter((old) => !isExpired(old)),
    leaf: await issueLeaf(authority, names, lifetimes),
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
): Promise<{ material: Material; step: string } | undefined> {
  const { authority, retiring } = held;
  const leaf = held.leaf.certificate;
  if (isExpired(authority.certificate))
    return { step: 'replaced an expired CA', material: await newMaterial(policy, []) };

  const onNewestAuthority = isSignedBy(leaf, authority.certificate);
  if (onNewestAuthority && isDue(authority.certificate)) {
    return {
      step: 'added a new CA',
      material: {
        ...held,
        authority: await issueAuthority(policy.lifetimes),
        retiring: [authority.certificate],
      },
    };
  }
  const isUnusable = isExpired(leaf) || !coversNames(leaf, policy.names);
  if (isUnusable || (onNewestAuthority ? isDue(leaf) : settled)) {
    return {
      step: 'renewed the certificate',
      material: { ...held, leaf: await issueLeaf(authority, policy.names, policy.lifetimes) },
    };
  }
  if (
    retiring.length > 0 &&
    onNewestAuthority &&
    settled &&
    ageOf(leaf) >= paceOf(policy.lifetimes).overlapMs
  ) {
    return { step: 'dropped the old CA', material: { ...held, retiring: [] } };
  }
  return undefined;
}
