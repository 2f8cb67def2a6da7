import { findingsOf, type RuleStep } from '../engine/cel-steps.js';
import { allOf, celTest, choose, REQUEST_NAMESPACE, type CelTest } from '../cel/writer.js';
import { TWO_VARIABLE_MAP } from '../cel/places.js';
import type { GroupKind } from '../kubernetes/objects.js';
import { IS_CREATE, IS_UPDATE } from '../rules/framework/cel-facts.js';
import type { Findings } from '../rules/framework/cel-step.js';

/** Of several findings the greatest counts. The odd ones are work. */
const [NONE, EDIT, BLOCKED, UNSURE] = ['0', '1', '2', '3'];

/** Findings for any API server. On an update they cannot tell whether a blocked place is one that counts. */
const PORTABLE: Findings = {
  none: NONE,
  unsure: UNSURE,
  blocked: choose(IS_CREATE, BLOCKED, NONE),
  all: (list) => `([${NONE}]+${list}).max()`,
  unlessBlocked: (joined) => `${joined}%${BLOCKED}`,
  set: () => EDIT,
  remove: () => EDIT,
  append: () => EDIT,
};
const EXACT: Findings = { ...PORTABLE, blocked: BLOCKED, indexed: TWO_VARIABLE_MAP };

/**
 * - `portable`: any edit that the engine may make.
 * - `exact`: only those that it does make, so that nothing is left once a policy has made them.
 * - `trusted`: only what would stop a policy, for a step that a condition cannot see the result of.
 */
export type Precision = 'portable' | 'exact' | 'trusted';

/** With no Namespace to read, a condition sees all that a policy does. */
const TRUSTED_EDIT = choose(`${REQUEST_NAMESPACE}==""`, EDIT, NONE);

const FINDINGS: Record<Precision, Findings> = {
  portable: PORTABLE,
  exact: EXACT,
  trusted: { ...EXACT, set: () => TRUSTED_EDIT, remove: () => TRUSTED_EDIT, append: () => TRUSTED_EDIT },
};

/** A test that holds when a step has work for the webhook. */
export function workTest(
  step: RuleStep,
  kind: GroupKind,
  precision: Precision,
  onlyUpdates = false,
): CelTest {
  return celTest((cel) => {
    const namespace = precision === 'trusted' ? 'trusted' : 'hidden';
    const findings = findingsOf(step, kind, { cel, found: FINDINGS[precision], object: 'object', namespace });
    const hasWork = { [NONE]: 'false', [UNSURE]: 'true' }[findings] ?? `${findings}>${NONE}`;
    return allOf([onlyUpdates ? IS_UPDATE : 'true', hasWork]);
  });
}
