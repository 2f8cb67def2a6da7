import { isMap, getOwn, deepEqual, type Json } from '../../base/json.js';
import { formatPath, listAt, type Path } from '../../base/paths.js';
import { quoteName } from '../../base/text.js';
import type { Change } from '../framework/verdict.js';
import type { Assignment } from './assignment.js';
import { elementId } from './merge-key.js';

/**
 * Returns the edits that add missing elements to a list and, with `overwrite`, replace those that differ. Returns
 * `undefined` if the current value is set but is not a list.
 */
export function appendEdits(
  path: Path,
  current: Json | undefined,
  { append: elements = [], isPrepend, mergeKey, overwrite }: Assignment,
): Change[] | undefined {
  const isAbsent = current === undefined || current === null;
  if (!isAbsent && !Array.isArray(current)) return undefined;
  const edits: Change[] = [];
  const list = (current ?? []).map((element, index) => {
    const id = overwrite ? elementId(element, mergeKey) : undefined;
    const wanted = id && elements.find((candidate) => elementId(candidate, mergeKey) === id);
    if (!wanted || deepEqual(wanted, element)) return element;
    edits.push({
      path: [...path, index],
      value: wanted,
      warning: `the element ${quoteName(id)} of ${formatPath(path)} was replaced`,
    });
    return wanted;
  });
  let position = isPrepend ? 0 : list.length;
  for (const value of elements) {
    if (indexOfMatch(list, value, mergeKey) !== -1) continue;
    list.splice(position, 0, value);
    edits.push({ path: [...path, position++], value, inserts: true });
  }
  return isAbsent ? [{ path, value: list }] : edits;
}

/**
 * Returns the edits that reinsert, at their old positions, those `elements` that an update drops from a stored list.
 */
export function restoringEdits(
  path: Path,
  current: Json | undefined,
  stored: Json | undefined,
  elements: readonly Json[],
  mergeKey: string,
): Change[] {
  if (!Array.isArray(stored) || !Array.isArray(current ?? [])) return [];
  const list = listAt(current, []);
  const dropped = elements
    .filter((element) => indexOfMatch(list, element, mergeKey) === -1)
    .map((element) => indexOfMatch(stored, element, mergeKey));
  const kept = [...stored.entries()].filter(([index]) => dropped.includes(index));
  if (kept.length === 0) return [];
  if (!current) return [{ path, value: kept.map(([, value]) => value) }];
  return kept.map(([index, value], nth) => ({
    path: [...path, Math.min(index, list.length + nth)],
    value,
    inserts: true,
  }));
}

/**
 * Returns the index of the element that matches `wanted`, or -1. Elements match by merge key. If `wanted` has none, any
 * element that contains all its keys and values matches.
 */
export function indexOfMatch(list: readonly Json[], wanted: Json, mergeKey: string): number {
  const id = elementId(wanted, mergeKey);
  return list.findIndex((element) =>
    id ? elementId(element, mergeKey) === id : includesAll(element, wanted),
  );
}

/** Checks whether `value` contains all of `wanted`. The API server may add defaults at any depth, even over a null. */
function includesAll(value: Json | undefined, wanted: Json): boolean {
  if (isMap(wanted))
    return (
      isMap(value) && Object.entries(wanted).every(([key, part]) => includesAll(getOwn(value, key), part))
    );
  if (Array.isArray(wanted))
    return (
      Array.isArray(value) &&
      value.length === wanted.length &&
      wanted.every((part, index) => includesAll(value[index], part))
    );
  return wanted === null || deepEqual(value, wanted);
}
