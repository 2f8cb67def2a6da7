import { InputError } from '../base/errors.js';
import { isMap, type JsonMap } from '../base/json.js';
import { stringAt, valueAt } from '../base/paths.js';
import { unicodeEscape } from '../base/text.js';
import { ANNOTATIONS } from '../kubernetes/objects.js';
import type { App } from './app.js';

const MAX_ANNOTATION_BYTES = 256 * 2 ** 10;
const MAX_CONFIG_MAP_BYTES = 2 ** 20;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** Go's JSON escapes these, and JavaScript's does not. */
const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;

/** Whether the copy of the object that a plain `kubectl apply` keeps in an annotation is small enough. */
export function fitsClientSideApply(object: JsonMap): boolean {
  const given = valueAt(object, ANNOTATIONS);
  const annotations = isMap(given) ? given : {};
  const metadata = { ...(isMap(object.metadata) && object.metadata), annotations };
  const lastApplied = `${JSON.stringify({ ...object, metadata }).replace(ESCAPED_BY_GO, unicodeEscape)}\n`;
  const others = Object.keys(annotations).map((key) => key + stringAt(annotations, [key]));
  return Buffer.byteLength([LAST_APPLIED, lastApplied, ...others].join('')) <= MAX_ANNOTATION_BYTES;
}

/** Throws unless the API server would take this as the data of a ConfigMap. */
export function assertFitsConfigMap(
  data: Record<string, string>,
  tooLargeMessage: App['config']['tooLargeMessage'],
): void {
  const size = Buffer.byteLength(Object.values(data).join(''));
  if (size > MAX_CONFIG_MAP_BYTES) throw new InputError(tooLargeMessage(size, MAX_CONFIG_MAP_BYTES));
}
