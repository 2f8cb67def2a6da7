import { deepEqual, type JsonMap } from '../base/json.js';
import { childAt, listAt, stringAt } from '../base/paths.js';
import { truncate } from '../base/text.js';
import { nameOf } from '../kubernetes/objects.js';
import type { Condition } from '../kubernetes/wire.js';
import { RULE_SETS_PATH } from '../registration/names.js';
import { generationOf, readyConditionOf } from '../registration/ready-condition.js';
import type { ControllerContext } from './context.js';

/** Why a RuleSet is not `Ready`. The message says what to do. Tools may match on the reasons, so they must not change. */
export interface Problem {
  reason:
    | 'Invalid'
    | 'Conflict'
    | 'TooLarge'
    | 'MissingPermission'
    | 'KindNotServed'
    | 'Waiting'
    | 'NotRegistered'
    | 'Unreachable';
  message: string;
}

const MAX_MESSAGE_LENGTH = 4000;

/** Writes a RuleSet's status, unless it already says the same. Without a problem, the set is `Ready`. */
export async function writeStatus(
  { client, logger }: ControllerContext,
  object: JsonMap,
  problem?: Problem,
): Promise<void> {
  const before = readyConditionOf(object);
  const [status, observedGeneration] = [problem ? 'False' : 'True', generationOf(object)];
  const { reason, message } = problem ?? { reason: 'InForce', message: 'the rules are in force' };
  const ready: Condition = {
    type: 'Ready',
    status,
    observedGeneration,
    reason,
    message: truncate(message, MAX_MESSAGE_LENGTH),
    lastTransitionTime:
      before.status === status ? before.lastTransitionTime : new Date().toISOString().replace(/\.\d+/, ''),
  };
  const value = { observedGeneration, ...summaryOf(object), conditions: [ready] };
  if (deepEqual(value, childAt(object, 'status'))) return;
  await client.patch(`${RULE_SETS_PATH}/${nameOf(object)}/status`, object, [
    { op: 'add', path: '/status', value },
  ]);
  // The message may quote the rules, so only the reason is logged.
  logger[problem ? 'warn' : 'info'](
    { ruleSet: nameOf(object), generation: observedGeneration, reason },
    'wrote status',
  );
}

/** Returns the columns of `kubectl get rulesets`. They are read from the object, which may not load. */
function summaryOf(object: JsonMap): { rules: number; mode: string } {
  const rules = listAt(object, ['rules']);
  const modes = (rules.length > 0 ? rules : [{}]).map(
    (rule) => stringAt(rule, ['mode']) || stringAt(object, ['mode']),
  );
  const warnCount = modes.filter((mode) => mode === 'warn').length;
  return {
    rules: rules.length,
    mode: warnCount === 0 ? 'enforce' : warnCount === modes.length ? 'warn' : 'mixed',
  };
}
