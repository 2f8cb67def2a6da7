import { catchInputError } from '../../base/errors.js';
import { getOwn, type JsonMap } from '../../base/json.js';
import { selectorTextMatcher } from '../../kubernetes/selector-text.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import type { CachedObject } from '../framework/lookups.js';

/** The annotation on a class that holds a label selector for the namespaces that may use the class. */
export const ALLOWED_NAMESPACES = 'kube-usher.dev/allowed-namespaces';

/** Caches each class's parsed selector. `null` marks a malformed annotation. */
const matchers = new WeakMap<CachedObject, LabelMatcher | null>();

/** Checks whether a class is limited to certain namespaces. */
export function hasAllowedNamespaces({ annotations }: CachedObject): boolean {
  return getOwn(annotations, ALLOWED_NAMESPACES) !== undefined;
}

/**
 * Checks whether a namespace with these labels may use a class. Without `labels`, checks only that some namespace
 * might. A class with a malformed annotation is allowed nowhere.
 */
export function isAllowedIn(item: CachedObject, labels?: JsonMap): boolean {
  const text = getOwn(item.annotations, ALLOWED_NAMESPACES);
  if (text === undefined) return true;
  let matcher = matchers.get(item);
  if (matcher === undefined)
    matchers.set(item, (matcher = catchInputError(() => selectorTextMatcher(text)) ?? null));
  return matcher !== null && (labels === undefined || matcher.matches(labels));
}
