import { isMap, type Json } from '../../base/json.js';
import { EVERY, formatPath, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import type { Assignment } from '../../rules/set-fields/assignment.js';
import type { Problem } from './checks.js';
import type { SchemaProbe } from './openapi.js';

/** What a schema shows to be wrong with one entry of `setFields`. `subject` starts each message. */
export function* checkAssignment(
  probe: SchemaProbe,
  assignment: Assignment,
  subject: string,
): Generator<Problem> {
  const { field, value, append, overwrite } = assignment;
  if (probe.whyUnknown(field) !== undefined) return;
  const fallback = probe.defaultAt(field);
  if (fallback !== undefined && !overwrite && !append) {
    yield {
      check: 'default',
      message: `${subject} never finds ${formatPath(field)} absent: the API server first gives it ${quote(fallback)}; use overwrite`,
    };
  }
  const written = (append ? [...append] : value) ?? null;
  // A value of the wrong type is reported as that.
  const unlisted = probe.whyMistyped(field, written) ? undefined : probe.whyUnlisted(field, written);
  if (unlisted !== undefined)
    yield { check: 'type', message: `${subject} writes a value that would be refused: ${unlisted}` };
  for (const path of keysIn(written, field)) {
    const reason = probe.whyUnknown(path);
    if (reason !== undefined && probe.whyUnknown(path.slice(0, -1)) === undefined)
      yield { check: 'pruned', message: `${subject} writes a value that would be pruned: ${reason}` };
  }
}

/** The path of every key within a value that is written at a path. */
function keysIn(value: Json | undefined, path: Path): Path[] {
  if (Array.isArray(value)) return value.flatMap((element) => keysIn(element, [...path, EVERY]));
  return Object.entries(isMap(value) ? value : {}).flatMap(([key, child]) => [
    [...path, key],
    ...keysIn(child, [...path, key]),
  ]);
}
