import { placesOf } from '../../base/elements.js';
import { isMap, deepEqual, textOf, type Json, type JsonMap } from '../../base/json.js';
import { childAt, formatPath, valueAt, type Path, type PathStep } from '../../base/paths.js';
import type { RunResult } from '../../engine/run-rules.js';
import { toPortableJson } from '../../yaml/output.js';
import type { Expectation, ExpectedField } from './expectation.js';

/** One difference between a test case's result and its expectation. */
export interface Mismatch {
  /** `file:line` of the expectation. */
  location: string;
  /** The field path that differs, or "the write" if the mismatch is about whether it was denied. */
  subject: string;
  expected: string;
  actual: string;
  hint?: string;
}

/** Two values that differ, at the deepest path that both have. */
interface Difference {
  path: Path;
  expected: Json | undefined;
  actual: Json | undefined;
}

/** Compares a result with the expectation. An empty list means that the case passes. */
export function mismatchesOf(expectation: Expectation, submitted: JsonMap, result: RunResult): Mismatch[] {
  const { location, denied, unchanged, fields } = expectation;
  const message = result.denial?.message;
  if (denied !== undefined || message !== undefined) {
    if (denied !== undefined && message?.includes(denied === true ? '' : denied)) return [];
    const actual = message === undefined ? 'allowed' : `denied: ${message}`;
    return [{ location, subject: 'the write', expected: describeVerdict(denied), actual }];
  }
  const changes = unchanged ? diffValues(submitted, result.object, []) : [];
  return [
    ...changes.map((change) => asMismatch(location, change)),
    ...fields.flatMap((field) => fieldMismatches(field, result.object)),
  ];
}

function describeVerdict(denied: Expectation['denied']): string {
  if (denied === undefined) return 'allowed';
  return denied === true ? 'denied' : `denied, with a message that holds ${toPortableJson(denied)}`;
}

/**
 * Checks one expected field. Every element that `[*]` or `[name=x]` selects must have the value. If the path selects no
 * element, the field counts as absent.
 */
function fieldMismatches({ path: pattern, value, location }: ExpectedField, object: JsonMap): Mismatch[] {
  const expected = value ?? undefined;
  const places = placesOf(object, pattern);
  if (places.length === 0 && expected !== undefined) {
    const absent = asMismatch(location, { path: pattern, expected, actual: undefined });
    return [{ ...absent, hint: 'the path reaches no element' }];
  }
  return places
    .flatMap(({ path }) => diffValues(expected, valueAt(object, path) ?? undefined, path))
    .map((difference) => asMismatch(location, difference));
}

function diffValues(expected: Json | undefined, actual: Json | undefined, path: Path): Difference[] {
  if (deepEqual(expected, actual)) return [];
  let steps: PathStep[];
  if (isMap(expected) && isMap(actual)) steps = [...Object.keys(expected), ...Object.keys(actual)];
  else if (Array.isArray(expected) && Array.isArray(actual)) steps = [...expected.keys(), ...actual.keys()];
  else return [{ path, expected, actual }];
  return [...new Set(steps)].flatMap((step) =>
    diffValues(childAt(expected, step), childAt(actual, step), [...path, step]),
  );
}

function asMismatch(location: string, { path, expected, actual }: Difference): Mismatch {
  const formatValue = (value: Json | undefined): string =>
    value === undefined ? '(absent)' : toPortableJson(value);
  return {
    location,
    subject: formatPath(path),
    expected: formatValue(expected),
    actual: formatValue(actual),
    hint: typeHint(expected, actual),
  };
}

/** Returns a hint if two values differ only in type, such as 3 and "3". */
function typeHint(expected: Json | undefined, actual: Json | undefined): string | undefined {
  if (textOf(expected) === undefined || textOf(expected) !== textOf(actual)) return undefined;
  return typeof actual === 'string'
    ? 'the field holds text; put the expected value in quotes'
    : `the field holds a ${typeof actual === 'boolean' ? 'boolean' : 'number'}; write the expected value without quotes`;
}
