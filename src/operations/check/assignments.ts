import { isMap, type Json } from '../../base/json.js';
import { EVERY_ELEMENT, formatPath, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import type { Assignment } from '../../rules/set-fields/assignment.js';
import type { Problem } from './checks.js';
import type { SchemaInspector } from './schema-inspector.js';

/**
 * Checks one entry of `setFields` against a schema's defaults, enums and known fields. `subject` starts each message.
 */
export function* checkAssignment(
  inspector: SchemaInspector,
  assignment: Assignment,
  subject: string,
): Generator<Problem> {
  const { field, value, append, overwrite } = assignment;
  if (inspector.whyUnknownField(field) !== undefined) return;
  const schemaDefault = inspector.defaultAt(field);
  if (schemaDefault !== undefined && !overwrite && !append) {
    yield {
      check: 'default',
      message: `${subject} never finds ${formatPath(field)} absent: the API server first gives it ${quote(schemaDefault)}; use overwrite`,
    };
  }
  const written = (append ? [...append] : value) ?? null;
  // A value of the wrong type is reported by `checkSchema`, so do not report it again as an enum violation.
  const enumViolation = inspector.whyMistyped(field, written)
    ? undefined
    : inspector.whyNotInEnum(field, written);
  if (enumViolation !== undefined)
    yield { check: 'type', message: `${subject} writes a value that would be refused: ${enumViolation}` };
  for (const path of keyPathsIn(written, field)) {
    const reason = inspector.whyUnknownField(path);
    if (reason !== undefined && inspector.whyUnknownField(path.slice(0, -1)) === undefined)
      yield { check: 'pruned', message: `${subject} writes a value that would be pruned: ${reason}` };
  }
}

/** Returns the full path of every nested key in a value that is written at `path`. */
function keyPathsIn(value: Json | undefined, path: Path): Path[] {
  if (Array.isArray(value)) return value.flatMap((element) => keyPathsIn(element, [...path, EVERY_ELEMENT]));
  return Object.entries(isMap(value) ? value : {}).flatMap(([key, child]) => [
    [...path, key],
    ...keyPathsIn(child, [...path, key]),
  ]);
}
