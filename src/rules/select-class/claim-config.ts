import { InputError } from '../../base/errors.js';
import { isMap, isUnset, deepEqual, type Json, type JsonMap } from '../../base/json.js';
import { valueAt, type Path } from '../../base/paths.js';
import { sameKind, type GroupKind, type Resource } from '../../kubernetes/objects.js';
import { selectorTextMatcher } from '../../kubernetes/selector-text.js';
import { isEmptySelector, selectorMatcher, type LabelMatcher } from '../../kubernetes/selectors.js';
import type { FieldTest } from '../framework/when.js';

/** A kind of class, and the requirements that a class of that kind must meet to be picked. */
export interface ClassKind extends Resource {
  where: readonly FieldTest[];
}

/**
 * The parsed settings of a `selectClass` rule. A claim is any object that the rule matches, such as a
 * PersistentVolumeClaim, and a class is the object that it refers to, such as a StorageClass.
 */
export interface ClaimConfig {
  /** The path of the claim's class selector. Absent for a kind that has none. */
  selector?: Path;
  /** The selector is stored in an annotation, as `a=b,c=d`. */
  isSelectorText: boolean;
  /** The path of the claim's reference to its class. */
  ref: Path;
  refFormat: 'object' | 'name';
  /** The annotations in which some kinds named their class before `ref` existed. */
  legacyRefs: (GroupKind & { path: Path })[];
  skipIfSetPaths: Path[];
  namespaceAnnotation: string;
  defaultSelector?: Json;
  classes: ClassKind[];
  classKinds?: LabelMatcher;
  onNoMatch: 'warn' | 'deny';
  restrict: boolean;
}

/** Checks whether the rule writes class references, rather than only defaulting selectors. */
export function picksClasses({ classes, classKinds }: ClaimConfig): boolean {
  return classes.length > 0 || classKinds !== undefined;
}

/** Checks whether a value is unset, or is a map or list of only blank values, such as `{}` or `{name: ""}`. */
export function isBlank(value: Json | undefined): boolean {
  const pending = [value];
  for (const item of pending) {
    if (isUnset(item)) continue;
    if (typeof item !== 'object') return false;
    for (const child of Object.values(item)) pending.push(child);
  }
  return true;
}

/** Checks whether a reference names a class. If the rule writes object references, only their `name` counts. */
export function namesClass(config: ClaimConfig, value: Json | undefined): boolean {
  const isByName = config.refFormat === 'object' && picksClasses(config) && isMap(value);
  return !isBlank(isByName ? value.name : value);
}

/** Returns every path at which a claim of this kind can name its class, including legacy annotations. */
export function referencePaths({ ref, legacyRefs }: ClaimConfig, kind: GroupKind): Path[] {
  return [ref, ...legacyRefs.filter((legacy) => sameKind(legacy, kind)).map(({ path }) => path)];
}

/**
 * Returns the path at which a claim has chosen its class, or `undefined` if it has not. With `refFormat: name`, an
 * empty string is an explicit choice of no class.
 */
export function chosenClassPath(config: ClaimConfig, object: JsonMap, kind: GroupKind): Path | undefined {
  return referencePaths(config, kind).find((path) => {
    const value = valueAt(object, path);
    return namesClass(config, value) || (config.refFormat === 'name' && value === '');
  });
}

/** Returns a claim's selector in its stored form, or `undefined` if it is absent or empty. */
export function selectorIn({ selector }: ClaimConfig, object: JsonMap): Json | undefined {
  const value = selector && valueAt(object, selector);
  return isEmptySelector(value) ? undefined : value;
}

/** Checks whether an update adds, changes or removes the selector. */
export function changesSelector(config: ClaimConfig, object: JsonMap, stored: JsonMap): boolean {
  return !deepEqual(selectorIn(config, object), selectorIn(config, stored));
}

/** Compiles a claim's selector. Returns an error message if it is malformed. */
export function matcherOf({ isSelectorText }: ClaimConfig, selector: Json): LabelMatcher | string {
  try {
    return isSelectorText && typeof selector === 'string'
      ? selectorTextMatcher(selector)
      : selectorMatcher(selector);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `is not a label selector: ${error.message}`;
  }
}
