import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, valueAt, valuesAt } from '../../base/paths.js';
import { quote, quoteName } from '../../base/text.js';
import { formatSelector } from '../../kubernetes/selector-text.js';
import { selectorMatcher } from '../../kubernetes/selectors.js';
import type { CachedObject } from '../framework/lookups.js';
import { deny, type Change, type Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import {
  changesSelector,
  chosenClassPath,
  isBlank,
  namesClass,
  picksClasses,
  selectorIn,
  type ClaimConfig,
} from './claim-config.js';
import { ClassResolver, isOffline, NO_MATCH_SUMMARY, skipOrThrow } from './class-resolver.js';

/** Gives a claim that has no class a default selector if it needs one, and a reference to the best class. */
export async function assignClass(config: ClaimConfig, object: JsonMap, write: Write): Promise<Verdict> {
  const alreadySet =
    chosenClassPath(config, object, write) ??
    config.skipIfSetPaths.find((path) => !isBlank(valuesAt(object, path)));
  if (alreadySet) return { reason: `${formatPath(alreadySet)} is set` };

  const resolver = new ClassResolver(config, write);
  const edits: Change[] = [];
  const verdict = (reason: string): Verdict => ({
    reason,
    edits,
    warnings: resolver.warnings,
    missingLookups: [...resolver.missingLookups],
  });
  const setReference = ({ apiVersion, kind, name, uid }: CachedObject, why: string): Verdict => {
    if (resolver.whyNamespaceUnknown !== undefined) return skipOrThrow(write, resolver.whyNamespaceUnknown);
    const valueDescription = `${kind} ${quoteName(name)}`;
    edits.push({
      path: config.ref,
      value: config.refFormat === 'name' ? name : { apiVersion, kind, name, ...(uid !== '' && { uid }) },
      warning: `${formatPath(config.ref)} set to ${valueDescription}`,
      valueDescription,
    });
    return verdict(`${valueDescription} ${why}`);
  };

  let selector = selectorIn(config, object);
  if (selector === undefined) {
    selector = await resolver.findNamespaceSelector();
    const defaultClass = selector ? undefined : await resolver.findDefaultClass();
    if (defaultClass) return setReference(defaultClass, 'is the default class');
    selector ??= config.defaultSelector;
    if (selector === undefined) return verdict('the claim has no selector, and there is no default');
    if (config.selector) {
      const value = serializeSelector(config, selector);
      const warning = `${formatPath(config.selector)} defaulted to ${quote(value)}`;
      edits.push({ path: config.selector, value, warning });
    }
  }
  if (!picksClasses(config))
    return verdict(
      `the claim ${edits.length > 0 ? 'had no' : 'has a'} selector, and the rule names no classes`,
    );

  const match = await resolver.findMatchingClass(selector);
  if (typeof match !== 'string') return setReference(match, 'is the best match for the selector');
  if (!write.lookups) return verdict('there are no classes to look in');
  const message = `${config.selector ? formatPath(config.selector) : 'the default selector'} ${match}`;
  if (deniesNoMatch(config, resolver, write))
    return {
      ...verdict(message),
      ...denyNoMatch(config, `${message}: ${quote(selector)}`),
    };
  resolver.warnings.push(message);
  return verdict(message);
}

/**
 * Checks whether to deny a claim whose selector matches no class. `restrict` normally denies in the validating phase,
 * but without a `selectorField` that phase cannot see the default selector, so the denial happens here.
 */
function deniesNoMatch(config: ClaimConfig, resolver: ClassResolver, write: Write): boolean {
  const isUnsure = isOffline(write) && resolver.missingLookups.size > 0;
  return config.onNoMatch === 'deny' || (config.restrict && !config.selector && !isUnsure);
}

function denyNoMatch({ selector, ref }: ClaimConfig, message: string): Pick<Verdict, 'denial'> {
  return { denial: deny(selector ?? ref, message, NO_MATCH_SUMMARY).denial };
}

/** Converts a label selector to the form that the claim stores: text for an annotation, and otherwise unchanged. */
export function serializeSelector({ isSelectorText }: ClaimConfig, selector: Json): Json {
  return isSelectorText ? formatSelector(selectorMatcher(selector).requirements) : selector;
}

/**
 * Restores the stored selector and class reference when an update omits them, as `kubectl replace` does when it sends
 * the original file again. With `restrict`, an update that sets a new selector is treated like a create.
 */
export function keepStoredClass(
  config: ClaimConfig,
  object: JsonMap,
  stored: JsonMap,
  write: Write,
): Verdict | Promise<Verdict> {
  const isDropped = selectorIn(config, object) === undefined;
  const isReplaced = !isDropped && changesSelector(config, object, stored);
  if (config.restrict && isReplaced) return assignClass(config, object, write);
  if (chosenClassPath(config, object, write)) return { reason: 'an UPDATE never picks a class' };
  const [storedSelector, storedRef] = [selectorIn(config, stored), valueAt(stored, config.ref)];
  const edits: Change[] = [];
  if (config.selector && isDropped && storedSelector !== undefined)
    edits.push({ path: config.selector, value: storedSelector });
  if (namesClass(config, storedRef) && !isReplaced) edits.push({ path: config.ref, value: storedRef });
  return {
    reason: edits.length > 0 ? 'the update drops what the stored claim has' : 'an UPDATE never picks a class',
    edits: edits.map((edit) => ({
      ...edit,
      warning: `${formatPath(edit.path)} kept from the stored object`,
    })),
  };
}
