import type { KubernetesObject } from '@kubernetes/client-node';
import { InputError } from '../base/errors.js';
import { unicodeEscape } from '../base/text.js';
import type { App } from './app.js';
import { LAST_APPLIED } from '../kubernetes/objects.js';

const MAX_ANNOTATION_BYTES = 256 * 2 ** 10;
const MAX_CONFIG_MAP_BYTES = 2 ** 20;
/** Go's JSON escapes these, and JavaScript's does not. */
const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;

/** Checks whether the last-applied annotation of a client-side `kubectl apply` would fit the annotation size limit. */
export function fitsClientSideApply(object: KubernetesObject): boolean {
  const annotations = object.metadata?.annotations ?? {};
  const metadata = { ...object.metadata, annotations };
  const lastApplied = `${JSON.stringify({ ...object, metadata }).replace(ESCAPED_BY_GO, unicodeEscape)}\n`;
  const others = Object.entries(annotations).flat();
  return Buffer.byteLength([LAST_APPLIED, lastApplied, ...others].join('')) <= MAX_ANNOTATION_BYTES;
}

/** Throws an `InputError` if the data exceeds a ConfigMap's size limit. */
export function assertFitsConfigMap(
  data: Record<string, string>,
  tooLargeMessage: App['config']['tooLargeMessage'] = (bytes, limit) =>
    `--client-ca takes ${bytes} bytes, and a ConfigMap holds at most ${limit}`,
): void {
  const size = Buffer.byteLength(Object.values(data).join(''));
  if (size > MAX_CONFIG_MAP_BYTES) throw new InputError(tooLargeMessage(size, MAX_CONFIG_MAP_BYTES));
}
