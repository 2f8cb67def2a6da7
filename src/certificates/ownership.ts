import { createPrivateKey } from 'node:crypto';
import { isMap } from '../base/json.js';
import { APP_NAME } from '../base/product.js';
import { quote } from '../base/text.js';
import type { Secret } from '../kubernetes/wire.js';
import { CURVE, isIssuedByUs } from './issue.js';
import { readableCertificates } from './pem.js';

const OUR_KEYS = ['ca.crt', 'ca.key', 'tls.crt', 'tls.key'];

/** Returns a Secret's non-empty values, decoded from base64. */
export function decodeSecretData(secret: Secret): Record<string, string> {
  return Object.fromEntries(
    Object.entries(secret.data ?? {})
      .map(([key, value]) => [key, Buffer.from(value ?? '', 'base64').toString()] as const)
      .filter(([, text]) => text !== ''),
  );
}

/**
 * Returns the reason why a Secret belongs to someone else, or `undefined` if it is empty or ours. Ownership is decided
 * by the contents, because a label or annotation would remain after someone replaced them.
 */
export function whyForeign(secret: Secret): string | undefined {
  const files = decodeSecretData(secret);
  let holdsOurs = false;
  for (const key of OUR_KEYS) {
    const certificates = readableCertificates(files[key] ?? '');
    if (!certificates.every(isIssuedByUs)) return `${key} holds a certificate that kube-usher did not issue`;
    if (isForeignKey(files[key] ?? '')) return `${key} holds a key that kube-usher did not make`;
    holdsOurs ||= certificates.length > 0;
  }
  if (holdsOurs) return undefined;
  const keysWrittenByUs = wasFilledByUs(secret) ? OUR_KEYS : [];
  const unknown = Object.keys(files).find((key) => !keysWrittenByUs.includes(key));
  return unknown && `it holds ${quote(unknown)}, which kube-usher did not write`;
}

/** Checks for a private key unlike ours, which are always unencrypted PKCS #8 on `CURVE`. */
function isForeignKey(text: string): boolean {
  if (/-----BEGIN [A-Z]+ PRIVATE KEY-----/.test(text)) return true;
  try {
    return createPrivateKey(text).asymmetricKeyDetails?.namedCurve !== CURVE.openssl;
  } catch {
    return false;
  }
}

/** Checks whether managedFields lists kube-usher as a writer of `data`. Used when no certificate is readable. */
function wasFilledByUs(secret: Secret): boolean {
  return (secret.metadata?.managedFields ?? []).some(
    ({ manager, fieldsV1 }) => manager === APP_NAME && isMap(fieldsV1?.['f:data']),
  );
}
