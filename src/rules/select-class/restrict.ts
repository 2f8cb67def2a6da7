import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, valueAt } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { deny, type Verdict, type Write } from '../rule.js';
import { changesSelector, namesClass, referencePaths, selectorIn, type Claim } from './claim.js';
import { ClassChoice, isOffline, NO_MATCH, undecided } from './class-choice.js';
import { readReference } from './reference.js';

/** Denies a claim that newly asks for a class that it may not have. */
export async function judgeRestricted(claim: Claim, object: JsonMap, write: Write): Promise<Verdict> {
  const stored = write.stored && !changesSelector(claim, object, write.stored) ? write.stored : undefined;
  const selector = stored ? undefined : selectorIn(claim, object);
  const references = referencePaths(claim, write).filter((path) => {
    const [value, before] = [valueAt(object, path), valueAt(stored, path)];
    return namesClass(claim, value) && !(namesClass(claim, before) && isSameReference(value, before));
  });
  if (references.length === 0 && selector === undefined) return { reason: 'the claim asks for no new class' };
  if (!write.lookups) return undecided(write, 'there are no classes to look in; pass them in --objects');

  const choice = new ClassChoice(claim, write);
  const refuse = (message: string, summary: string): Verdict =>
    isOffline(write) && choice.missingLookups.size > 0
      ? undecided(write, `no class is known; pass --objects with ${[...choice.missingLookups].join(', ')}`)
      : deny(message, summary);

  for (const path of references) {
    // It names no class, since the API server or a webhook may have filled this in, and hides which ones exist.
    if (!(await choice.mayHave(readReference(valueAt(object, path)))))
      return refuse(
        `${formatPath(path)} names a class that is unknown, or not allowed in this namespace`,
        `${formatPath(path)} names an unknown or forbidden class`,
      );
  }
  if (claim.selector && selector !== undefined) {
    const match = await choice.matchingClass(selector);
    if (typeof match === 'string')
      return refuse(`${formatPath(claim.selector)} ${match}: ${quote(selector)}`, NO_MATCH);
  }
  return choice.doubt === undefined
    ? { reason: 'the claim may have the class that it asks for' }
    : undecided(write, choice.doubt);
}

function isSameReference(left: Json | undefined, right: Json | undefined): boolean {
  return JSON.stringify(readReference(left)) === JSON.stringify(readReference(right));
}
