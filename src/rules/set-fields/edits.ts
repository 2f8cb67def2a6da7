import { bindPath } from '../../base/elements.js';
import { deepEqual, textOf, type Json, type JsonMap } from '../../base/json.js';
import { formatPath, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { safeLabel } from '../../kubernetes/labels.js';
import { isLabelPath } from '../../kubernetes/objects.js';
import type { Change } from '../framework/verdict.js';
import { appendEdits } from './appending.js';
import { holdsText, type Assignment } from './assignment.js';

/** Returns the edits that write an assignment's value or elements at one place, and adds to `warnings` what stops that. */
export function editsAt(
  path: Path,
  assignment: Assignment,
  object: JsonMap,
  lookedUp: Json | undefined,
  warnings: string[],
): Change[] {
  const { field, from, append } = assignment;
  const current = valueAt(object, path) ?? null;
  if (append) {
    const edits = appendEdits(path, current, assignment);
    if (!edits)
      warnings.push(
        `${formatPath(path)} is not a list, so nothing is ${assignment.isPrepend ? 'prepended' : 'appended'}`,
      );
    return edits ?? [];
  }
  const source = (from ? valueAt(object, bindPath(from, field, path)) : lookedUp) ?? assignment.value;
  if (source === undefined) return [];
  const value = coerceForField(source, field);
  if (value === undefined) warnings.push(`${formatPath(path)} holds text, and its source is a list or map`);
  if (value === undefined || deepEqual(value, current)) return [];
  return [
    {
      path,
      value,
      warning: current === null ? undefined : `${formatPath(path)} was overwritten with ${quote(value)}`,
    },
  ];
}

/** Converts a value for its field. Labels and annotations take text, so there a list or map gives `undefined`. */
export function coerceForField(value: Json | undefined, field: Path): Json | undefined {
  if (!holdsText(field)) return value;
  const text = textOf(value);
  return text !== undefined && isLabelPath(field) ? safeLabel(text) : text;
}
