import { catchInputError } from '../../base/errors.js';
import { getOwn, type JsonMap } from '../../base/json.js';
import { selectorTextMatcher } from '../../kubernetes/selector-text.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import type { Summary } from '../framework/lookups.js';

/** The annotation of a class that selects the namespaces which may have it. */
export const ALLOWED_NAMESPACES = 'kube-usher.dev/allowed-namespaces';

/** `null` for an annotation that is malformed. */
const matchers = new WeakMap<Summary, LabelMatcher | null>();

/** Whether a class says which namespaces it is for. */
export function hasAllowedNamespaces({ annotations }: Summary): boolean {
  return getOwn(annotations, ALLOWED_NAMESPACES) !== undefined;
}

/** Whether a class serves a namespace with these labels. With no labels, whether it may serve some namespace. */
export function isAllowedIn(item: Summary, labels?: JsonMap): boolean {
  const text = getOwn(item.annotations, ALLOWED_NAMESPACES);
  if (text === undefined) return true;
  let matcher = matchers.get(item);
  if (matcher === undefined)
    matchers.set(item, (matcher = catchInputError(() => selectorTextMatcher(text)) ?? null));
  return matcher !== null && (labels === undefined || matcher.matches(labels));
}
