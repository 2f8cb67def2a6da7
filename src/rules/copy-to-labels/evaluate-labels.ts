import { getOwn, deepEqual, type JsonMap } from '../../base/json.js';
import { applyEdits, type Edit } from '../../base/patch.js';
import { formatPath, valuesAt } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { LABEL_VALUE_HINT } from '../../kubernetes/labels.js';
import { LABELS, labelsOf } from '../../kubernetes/objects.js';
import { fieldTexts, isListCopy, labelFor, labelPath, type LabelCopy } from '../framework/label-copy.js';
import { lookUpNamespaceValue } from '../framework/namespace.js';
import { whyUnresolved } from '../framework/unresolved-values.js';
import { deny, type Change, type Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';

/** The most elements of one `[*]` path that become labels. */
export const MAX_ELEMENTS = 100;
/** A limit on the labels under one prefix. Each stray one costs a patch operation, and 3 MiB would exhaust memory. */
const MAX_LABELS_UNDER_PREFIX = 1000;

/**
 * Looks up the Namespace's values, then calls `evaluateLabels`. A label whose source is unknown is left unchanged with
 * a warning, and its default is not applied either.
 */
export async function lookUpAndEvaluateLabels(
  copies: LabelCopy[],
  object: JsonMap,
  write: Write,
): Promise<Verdict> {
  const known: LabelCopy[] = [];
  const found: Edit[] = [];
  const warnings: string[] = [];
  for (const copy of copies) {
    const cause = copy.isFromNamespace ? undefined : whyUnresolved([copy.field], object, write);
    const inObject = cause === undefined ? {} : { unknown: cause };
    const lookup = copy.isFromNamespace ? await lookUpNamespaceValue(copy.field, object, write) : inObject;
    if ('unknown' in lookup) warnings.push(`label ${quote(copy.label)} is skipped, since ${lookup.unknown}`);
    else known.push(copy);
    if ('value' in lookup) found.push({ path: copy.field, value: lookup.value });
  }
  const namespace = applyEdits({}, found);
  const verdict = evaluateLabels(known, object, write, 'object' in namespace ? namespace.object : {});
  if (known.length < copies.length)
    verdict.undecided = copies.filter((copy) => !known.includes(copy)).map(labelPath);
  return { ...verdict, warnings: [...(verdict.warnings ?? []), ...warnings] };
}

/** Returns the edits that make labels agree with their fields. `namespace` holds the values read from the Namespace. */
export function evaluateLabels(
  copies: LabelCopy[],
  object: JsonMap,
  write: Write,
  namespace: JsonMap = {},
): Verdict {
  const labels = labelsOf(object);
  const storedLabels = labelsOf(write.stored);
  const edits: Change[] = [];
  const warnings: string[] = [];
  const empty: string[] = [];

  function reconcile(copy: LabelCopy, key: string, value: string | undefined): void {
    if (getOwn(labels, key) === value) return;
    const warning =
      getOwn(labels, key) === getOwn(storedLabels, key)
        ? undefined
        : `label ${quote(key)} follows ${formatPath(copy.field)}, and was corrected`;
    edits.push({ path: [...LABELS, key], value, warning });
  }

  for (const copy of copies) {
    const source = copy.isFromNamespace ? namespace : object;
    const { wanted, problem } = wantedLabels(copy, source);
    if (problem !== undefined) {
      if (changesField(write, copy))
        return deny(copy.field, problem, `${formatPath(copy.field)} cannot be copied to labels`);
      warnings.push(problem);
    }
    if (valuesAt(source, copy.field).some((value) => typeof value === 'object' && value !== null)) {
      warnings.push(`${formatPath(copy.field)} holds a list or map, which cannot be copied to a label`);
    }
    if (wanted.size === 0) empty.push(formatPath(copy.field));
    if (wanted.size === 0 && copy.keepWhenUnset) continue;

    const ownedKeys = keysOwnedBy(copy, labels);
    if (ownedKeys.length > MAX_LABELS_UNDER_PREFIX) {
      const excess = `more than ${MAX_LABELS_UNDER_PREFIX} labels start with ${copy.label}; remove them`;
      if (ownedKeys.length > keysOwnedBy(copy, storedLabels).length) return deny(LABELS, excess, excess);
      warnings.push(excess);
      continue;
    }
    for (const key of new Set([...wanted.keys(), ...ownedKeys])) reconcile(copy, key, wanted.get(key));
  }
  const state = edits.length > 0 ? 'labels differ from their fields' : 'labels agree with their fields';
  return {
    reason: empty.length > 0 ? `${state}; nothing to copy at ${empty.join(', ')}` : state,
    edits,
    warnings,
  };
}

function keysOwnedBy(copy: LabelCopy, labels: JsonMap): string[] {
  return isListCopy(copy) ? Object.keys(labels).filter((key) => key.startsWith(copy.label)) : [copy.label];
}

function wantedLabels(copy: LabelCopy, object: JsonMap): { wanted: Map<string, string>; problem?: string } {
  const found = fieldTexts(object, copy);
  // A `[name=x]` path can match several elements, but a single label holds only the first.
  const texts = found.length > 1 && !isListCopy(copy) ? found.slice(0, 1) : found;
  const wanted = new Map<string, string>();
  if (texts.length > MAX_ELEMENTS) {
    return {
      wanted,
      problem: `${formatPath(copy.field)} has ${texts.length} elements, and at most ${MAX_ELEMENTS} can become labels`,
    };
  }
  let problem: string | undefined;
  for (const text of texts) {
    const label = labelFor(copy, text);
    if (label) wanted.set(...label);
    else problem ??= `${formatPath(copy.field)}: ${quote(text)} cannot be a label: use ${LABEL_VALUE_HINT}`;
  }
  return { wanted, problem };
}

/**
 * Checks whether the request itself sets or changes the copied field. Only then is a bad value denied: the user is not
 * to blame for one that was already stored, or that another rule filled in on an update.
 */
function changesField({ submitted, stored }: Write, copy: LabelCopy): boolean {
  if (copy.isFromNamespace) return false;
  return !stored || !deepEqual(fieldTexts(submitted, copy), fieldTexts(stored, copy));
}
