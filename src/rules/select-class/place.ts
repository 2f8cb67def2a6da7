import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, valueAt, valuesAt } from '../../base/paths.js';
import { quote, quoteName } from '../../base/text.js';
import { selectorText } from '../../kubernetes/selector-text.js';
import { selectorMatcher } from '../../kubernetes/selectors.js';
import type { Summary } from '../lookups.js';
import type { Change, Verdict, Write } from '../rule.js';
import {
  changesSelector,
  chosenAt,
  isBlank,
  namesClass,
  picksClasses,
  selectorIn,
  type Claim,
} from './claim.js';
import { ClassChoice, isOffline, NO_MATCH, undecided } from './class-choice.js';

/** Gives a claim that has no class a default selector, and the best class for its selector. */
export async function place(claim: Claim, object: JsonMap, write: Write): Promise<Verdict> {
  const placedBy =
    chosenAt(claim, object, write) ?? claim.placed.find((path) => !isBlank(valuesAt(object, path)));
  if (placedBy) return { reason: `${formatPath(placedBy)} is set` };

  const choice = new ClassChoice(claim, write);
  const edits: Change[] = [];
  const verdict = (reason: string): Verdict => ({
    reason,
    edits,
    warnings: choice.warnings,
    missingLookups: [...choice.missingLookups],
  });
  const refer = ({ apiVersion, kind, name, uid }: Summary, why: string): Verdict => {
    if (choice.doubt !== undefined) return undecided(write, choice.doubt);
    const described = `${kind} ${quoteName(name)}`;
    edits.push({
      path: claim.ref,
      value: claim.refFormat === 'name' ? name : { apiVersion, kind, name, ...(uid !== '' && { uid }) },
      warning: `${formatPath(claim.ref)} set to ${described}`,
      described,
    });
    return verdict(`${described} ${why}`);
  };

  let selector = selectorIn(claim, object);
  if (selector === undefined) {
    selector = await choice.namespaceSelector();
    const defaultClass = selector ? undefined : await choice.defaultClass();
    if (defaultClass) return refer(defaultClass, 'is the default class');
    selector ??= claim.defaultSelector;
    if (selector === undefined) return verdict('the claim has no selector, and there is no default');
    if (claim.selector) {
      const value = asKept(claim, selector);
      const warning = `${formatPath(claim.selector)} defaulted to ${quote(value)}`;
      edits.push({ path: claim.selector, value, warning });
    }
  }
  if (!picksClasses(claim))
    return verdict(
      `the claim ${edits.length > 0 ? 'had no' : 'has a'} selector, and the rule names no classes`,
    );

  const match = await choice.matchingClass(selector);
  if (typeof match !== 'string') return refer(match, 'is the best match for the selector');
  if (!write.lookups) return verdict('there are no classes to look in');
  const message = `${claim.selector ? formatPath(claim.selector) : 'the default selector'} ${match}`;
  if (deniesNoMatch(claim, choice, write))
    return { ...verdict(message), denial: { message: `${message}: ${quote(selector)}`, summary: NO_MATCH } };
  choice.warnings.push(message);
  return verdict(message);
}

/** `restrict` denies in the validating phase, but that cannot see a selector that is kept nowhere. */
function deniesNoMatch(claim: Claim, choice: ClassChoice, write: Write): boolean {
  const isUnsure = isOffline(write) && choice.missingLookups.size > 0;
  return claim.onNoMatch === 'deny' || (claim.restrict && !claim.selector && !isUnsure);
}

/** A label selector in the form in which the claim keeps it. */
export function asKept({ isSelectorText }: Claim, selector: Json): Json {
  return isSelectorText ? selectorText(selectorMatcher(selector).requirements) : selector;
}

/** Gives an update back the selector and reference that it drops: `kubectl replace` sends the file again, without them. */
export function carryOver(
  claim: Claim,
  object: JsonMap,
  stored: JsonMap,
  write: Write,
): Verdict | Promise<Verdict> {
  const isDropped = selectorIn(claim, object) === undefined;
  const isReplaced = !isDropped && changesSelector(claim, object, stored);
  if (claim.restrict && isReplaced) return place(claim, object, write);
  if (chosenAt(claim, object, write)) return { reason: 'an UPDATE never picks a class' };
  const [storedSelector, storedRef] = [selectorIn(claim, stored), valueAt(stored, claim.ref)];
  const edits: Change[] = [];
  if (claim.selector && isDropped && storedSelector !== undefined)
    edits.push({ path: claim.selector, value: storedSelector });
  if (namesClass(claim, storedRef) && !isReplaced) edits.push({ path: claim.ref, value: storedRef });
  return {
    reason: edits.length > 0 ? 'the update drops what the stored claim has' : 'an UPDATE never picks a class',
    edits: edits.map((edit) => ({
      ...edit,
      warning: `${formatPath(edit.path)} kept from the stored object`,
    })),
  };
}
