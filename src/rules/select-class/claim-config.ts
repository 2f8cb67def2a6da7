import { InputError } from '../../base/errors.js';
import { isMap, isUnset, deepEqual, type Json, type JsonMap } from '../../base/json.js';
import { valueAt, type Path } from '../../base/paths.js';
import { sameKind, type GroupKind, type Resource } from '../../kubernetes/objects.js';
import { selectorTextMatcher } from '../../kubernetes/selector-text.js';
import { isEmptySelector, selectorMatcher, type LabelMatcher } from '../../kubernetes/selectors.js';
import type { FieldTest } from '../framework/when.js';

/** A kind of class, and what a class of it must meet. */
export interface ClassKind extends Resource {
  where: readonly FieldTest[];
}

/** A rule's settings, as read: where its claims keep things, and what they may be given. */
export interface ClaimConfig {
  /** Absent for a kind that has no selector. */
  selector?: Path;
  /** The selector is kept in an annotation, as `a=b,c=d`. */
  isSelectorText: boolean;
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

/** Whether the rule writes references, and not only selectors. */
export function picksClasses({ classes, classKinds }: ClaimConfig): boolean {
  return classes.length > 0 || classKinds !== undefined;
}

/** Unset, or a map or list of nothing else: `{}` and `{name: ""}` place no claim. */
export function isBlank(value: Json | undefined): boolean {
  const pending = [value];
  for (const item of pending) {
    if (isUnset(item)) continue;
    if (typeof item !== 'object') return false;
    for (const child of Object.values(item)) pending.push(child);
  }
  return true;
}

/** Whether a reference names a class. Where the rule writes references, it knows that a class is told by its name. */
export function namesClass(config: ClaimConfig, value: Json | undefined): boolean {
  const isByName = config.refFormat === 'object' && picksClasses(config) && isMap(value);
  return !isBlank(isByName ? value.name : value);
}

/** Every place in which a kind can name its class. */
export function referencePaths({ ref, legacyRefs }: ClaimConfig, kind: GroupKind): Path[] {
  return [ref, ...legacyRefs.filter((legacy) => sameKind(legacy, kind)).map(({ path }) => path)];
}

/** Where an object has chosen its class. As a name, "" is the choice of none. */
export function chosenClassPath(config: ClaimConfig, object: JsonMap, kind: GroupKind): Path | undefined {
  return referencePaths(config, kind).find((path) => {
    const value = valueAt(object, path);
    return namesClass(config, value) || (config.refFormat === 'name' && value === '');
  });
}

/** An object's selector as it is kept, unless it is empty. */
export function selectorIn({ selector }: ClaimConfig, object: JsonMap): Json | undefined {
  const value = selector && valueAt(object, selector);
  return isEmptySelector(value) ? undefined : value;
}

/** Whether an update adds, changes or removes the selector. */
export function changesSelector(config: ClaimConfig, object: JsonMap, stored: JsonMap): boolean {
  return !deepEqual(selectorIn(config, object), selectorIn(config, stored));
}

/** Compiles a selector, or says what is wrong with it. */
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
