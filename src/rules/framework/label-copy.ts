import { nonEmptyTextOf, type JsonMap } from '../../base/json.js';
import { valuesAt, type Path } from '../../base/paths.js';
import { encodeLabel, type LabelEncoding } from '../../kubernetes/labels.js';
import { LABELS } from '../../kubernetes/objects.js';

/** Describes how one field is mirrored in labels. `copyToLabels` uses it to write them, and `find` to search them. */
export interface LabelCopy {
  field: Path;
  /** `field` is read from the object's Namespace rather than from the object. */
  isFromNamespace?: boolean;
  /** A label key or, for a `[*]` path, a prefix that ends in a slash. */
  label: string;
  encoding: LabelEncoding;
  keepWhenUnset: boolean;
  /** The value to use when the field is unset. */
  fallback?: string;
}

/** Checks whether a copy writes one label for each element of a list. */
export function isListCopy(copy: LabelCopy): boolean {
  return copy.label.endsWith('/');
}

/** Returns the path that a copy writes: its label or, for a list copy, the whole `metadata.labels` map. */
export function labelPath(copy: LabelCopy): Path {
  return isListCopy(copy) ? LABELS : [...LABELS, copy.label];
}

/** Returns the field's values as strings, or the fallback if it has none. Lists and maps count as unset. */
export function fieldTexts(
  object: JsonMap,
  { field, fallback }: Pick<LabelCopy, 'field' | 'fallback'>,
): string[] {
  const texts = valuesAt(object, field)
    .map(nonEmptyTextOf)
    .filter((text) => text !== undefined);
  return texts.length === 0 && fallback !== undefined ? [fallback] : texts;
}

/** Returns the label for one value of the field, or `undefined` if the encoding cannot represent that value. */
export function labelFor(copy: LabelCopy, text: string): [key: string, value: string] | undefined {
  const encoded = encodeLabel(text, copy.encoding);
  if (encoded === undefined) return undefined;
  return isListCopy(copy) ? [copy.label + encoded, 'true'] : [copy.label, encoded];
}
