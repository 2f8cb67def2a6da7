import { nonEmptyTextOf, type JsonMap } from '../../base/json.js';
import { valuesAt, type Path } from '../../base/paths.js';
import { encodeLabel, type LabelEncoding } from '../../kubernetes/labels.js';
import { LABELS } from '../../kubernetes/objects.js';

/** How one field is mirrored in labels. `copyToLabels` writes by it and `find` searches by it. */
export interface LabelCopy {
  field: Path;
  /** The field is in the object's Namespace. */
  isFromNamespace?: boolean;
  /** A label key or, for a `[*]` path, a prefix that ends in a slash. */
  label: string;
  encoding: LabelEncoding;
  keepWhenUnset: boolean;
  /** Stands in for an unset field. */
  fallback?: string;
}

/** Whether it writes a label for each element of a list. */
export function isListCopy(copy: LabelCopy): boolean {
  return copy.label.endsWith('/');
}

/** Where it writes: its label or, for a list, anywhere among the labels. */
export function labelPath(copy: LabelCopy): Path {
  return isListCopy(copy) ? LABELS : [...LABELS, copy.label];
}

/** The texts that a field holds, or its fallback. Lists and maps count as unset. */
export function fieldTexts(
  object: JsonMap,
  { field, fallback }: Pick<LabelCopy, 'field' | 'fallback'>,
): string[] {
  const texts = valuesAt(object, field)
    .map(nonEmptyTextOf)
    .filter((text) => text !== undefined);
  return texts.length === 0 && fallback !== undefined ? [fallback] : texts;
}

/** The label that stands for one text of the field, unless the encoding has none for it. */
export function labelFor(copy: LabelCopy, text: string): [key: string, value: string] | undefined {
  const encoded = encodeLabel(text, copy.encoding);
  if (encoded === undefined) return undefined;
  return isListCopy(copy) ? [copy.label + encoded, 'true'] : [copy.label, encoded];
}
