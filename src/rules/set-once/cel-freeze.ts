import { anyOf, choose, type CelWriter } from '../../cel/writer.js';
import { labelsMeet } from '../../cel/tests.js';
import { listOfTexts } from '../../cel/values.js';
import { LABELS } from '../../kubernetes/objects.js';
import type { Requirement } from '../../kubernetes/selectors.js';
import type { CelCheck, CelEvaluator } from '../framework/cel-evaluator.js';
import { atPath, changed, NOTHING, OBJECTS, wordingOf } from './cel-findings.js';
import { listFinding } from './cel-list-field.js';
import { isPlainField, plainFindings } from './cel-plain-field.js';
import type { FrozenField } from './frozen-field.js';

/** What a denial says of a change, in the API server's own words. */
export const IMMUTABLE = 'field is immutable';
/** What it says of an update whose labels no longer match. */
export const LEAVES = "takes the object out of the rule's selector";

interface Exemptions {
  exemptUsers: readonly string[];
  exemptGroups: readonly string[];
}

/** A search of a user's groups costs as much as there are groups. */
const GROUPS_COST = 250;

/** The judge of `setOnce`, in CEL. */
export function freezeInCel(
  fields: readonly FrozenField[],
  settings: Exemptions & { message?: string },
): CelEvaluator {
  const findings = fields.flatMap((field) =>
    isPlainField(field) ? plainFindings(field) : [listFinding(field)],
  );
  return {
    checks: (selector) => [
      ...findings.map((finding): CelCheck => ({
        finding: (cel) => choose(isEverSelected(cel, selector), finding(cel), NOTHING),
        wording: wordingOf(IMMUTABLE),
      })),
      ...(selector.length > 0 ? [leaving(selector)] : []),
    ],
    isExempt: (cel) => isExempt(cel, settings),
    message: settings.message,
    walksLists: !fields.every(isPlainField),
  };
}

/** Whether the old and the new object meet a selector, as a list. */
function selections(cel: CelWriter, selector: readonly Requirement[]): string {
  // The code runs twice, so it is charged twice.
  cel.extraCost += labelsMeet(cel, 'o', selector).length / 2;
  return `[${OBJECTS.join()}].map(o, ${labelsMeet(cel, 'o', selector)})`;
}

function isEverSelected(cel: CelWriter, selector: readonly Requirement[]): string {
  return selector.length === 0 ? 'true' : `true in ${selections(cel, selector)}`;
}

function leaving(selector: readonly Requirement[]): CelCheck {
  return {
    finding: (cel) =>
      choose(
        `${selections(cel, selector)}==[true,false]`,
        atPath(cel, LABELS, changed({ cel, trail: [LABELS], lengths: [] })),
        NOTHING,
      ),
    wording: wordingOf(`this ${LEAVES}`),
  };
}

function isExempt(cel: CelWriter, { exemptUsers, exemptGroups }: Exemptions): string {
  cel.extraCost += exemptGroups.length * GROUPS_COST;
  const user = 'dyn(request.userInfo)';
  return anyOf([
    exemptUsers.length > 0 ? `${user}.?username.orValue("") in ${listOfTexts(cel, exemptUsers)}` : 'false',
    exemptGroups.length > 0
      ? `${listOfTexts(cel, exemptGroups)}.exists(x, x in ${user}.?groups.orValue([]))`
      : 'false',
  ]);
}
