import { formatPath, stringAt } from '../../base/paths.js';
import { stepsOf, type RuleStep } from '../../engine/cel-steps.js';
import type { Rule } from '../../engine/compile-rule.js';
import { RuleSet } from '../../engine/rule-set.js';
import { resourceName, sameKind } from '../../kubernetes/objects.js';
import { isTemplated } from '../../rules/set-fields/assign.js';
import { FIRST_MINOR, inAnyVersion } from '../../webhook/policies/in-process.js';
import type { Scheduled } from '../../webhook/policies/schedule.js';
import type { CallCondition } from '../../webhook/registration/conditions.js';
import type { Division } from '../../webhook/registration/division.js';
import { failurePolicyOf, type WebhookEntry } from '../../webhook/registration/entries.js';
import { divide, type RegistrationOptions } from '../../webhook/registration/registration.js';

// A call condition normally lets a conforming Pod past a webhook that is down. This finds the rules for which it cannot.

/** Pods, and what controllers must create before they create Pods, each with what an outage then stops. */
const STOPPED_BY_OUTAGE = new Map([
  ['pods', 'no such Pod can be created'],
  ['replicasets.apps', 'their Deployments cannot roll out'],
  ['controllerrevisions.apps', 'their StatefulSets and DaemonSets cannot roll out'],
  ['jobs.batch', 'no such Job can start, nor can a CronJob start one'],
  ['persistentvolumeclaims', 'no Pod that needs a new claim can start'],
]);

/** Why the API server calls the webhook for a create that may already conform. */
interface Reason {
  reason: string;
  /** Narrows "every new Pod", as in "that has spec.nodeName". */
  only?: string;
}

/** A rule that has such a reason, and the webhook entry through which it is called. */
interface Cause extends Reason {
  rule: Rule;
  entry: WebhookEntry;
}

/** A warning for each rule that keeps conforming Pods from being created while the webhook is down, with the ways out. */
export function podWarnings(ruleSet: RuleSet, division: Division, options: RegistrationOptions): string[] {
  const found = blockingCauses(division);
  if (found.length === 0) return [];
  const leftByPolicies =
    options.inProcess?.mode === 'all'
      ? found
      : blockingCauses(divide(rulesOnPods(ruleSet), { ...options, inProcess: inAnyVersion('all') }));

  const warnings = found.map((cause) => {
    const isSame = (other: Cause): boolean =>
      other.rule.name === cause.rule.name && sameKind(other.entry, cause.entry);
    return warningFor(cause, !leftByPolicies.some(isSame));
  });
  return [...new Set(warnings)];
}

/** Compiling policies is slow, so the rules of other resources are left out. */
function rulesOnPods({ rules }: RuleSet): RuleSet {
  return new RuleSet(
    rules.map((rule) => ({
      ...rule,
      match: rule.match.filter((resource) => STOPPED_BY_OUTAGE.has(resourceName(resource))),
    })),
  );
}

function blockingCauses({ calls }: Division): Cause[] {
  return calls
    .filter(({ entry }) => STOPPED_BY_OUTAGE.has(resourceName(entry)) && failurePolicyOf(entry) === 'Fail')
    .flatMap(({ entry, condition }) => {
      const causes = entry.rules
        .filter(({ trigger }) => trigger.create)
        .flatMap((rule) => {
          const reasons = reasonsOf(rule, entry, condition);
          const widest = reasons.find(({ only }) => only === undefined) ?? reasons[0];
          return widest ? [{ ...widest, rule, entry }] : [];
        });
      // Rules that are too large together have one cause, and one warning is enough.
      return condition.testsConformance ? causes : causes.slice(0, 1);
    });
}

function reasonsOf(rule: Rule, entry: WebhookEntry, condition: CallCondition): Reason[] {
  if (!condition.testsConformance)
    return [{ reason: 'this rule and the others for that kind do not fit one call condition' }];
  const inPolicy = condition.backstop?.steps.filter((step) => step.rule === rule) ?? [];
  const steps = inPolicy.length > 0 ? inPolicy : stepsOf([rule], entry);
  return [
    ...steps.flatMap((step) => lookupReasons(step, entry)),
    ...hashReasons(rule),
    ...classReasons(rule),
  ];
}

/** A call condition cannot read the Namespace, so it cannot tell whether a value that comes from there is right. */
function lookupReasons({ rule, step, doneBy }: RuleStep & Partial<Scheduled>, entry: WebhookEntry): Reason[] {
  const [field = []] = step.writes;
  // Rules leave the template of a controlled object alone, and only a Job is often created with no controller.
  if (!step.lookup || doneBy === 'trusted' || (isTemplated(field) && entry.kind !== 'Job')) return [];
  const reason = 'a call condition cannot read fromNamespace';
  if (!step.lookup.showsWhenDone) return [{ reason }];
  const only = `that lacks ${formatPath(field)}`;
  if (doneBy !== 'policy') return [{ reason, only }];
  const hasFallback = rule.assignments?.some((each) => each.field === field && each.value !== undefined);
  return hasFallback ? [] : [{ reason, only: `${only} where its Namespace has no value for it` }];
}

/** CEL has no hash function. An image with a tag or a registry is never a valid label, and so is always hashed. */
function hashReasons(rule: Rule): Reason[] {
  const reason = 'a call condition cannot check a hash';
  const hashed = (rule.labels ?? []).flatMap(({ field, encoding, isFromNamespace }): Reason[] => {
    if (encoding === 'sha224')
      return [{ reason, only: isFromNamespace ? undefined : `that has ${formatPath(field)}` }];
    const isImage = encoding === 'safe' && field.at(-1) === 'image';
    return isImage ? [{ reason, only: 'whose image has a ":" or "/"' }] : [];
  });
  const [idField] = rule.reads;
  return idField && stringAt(rule.source, ['normalizeName', 'when']) === 'always'
    ? [{ reason, only: `that has a name and ${formatPath(idField)}` }]
    : hashed;
}

/** `restrict` is the only rule that validates a create, and it must look up the class that an object names. */
function classReasons(rule: Rule): Reason[] {
  return rule.phase === 'validate'
    ? [{ reason: 'only the webhook can check restrict', only: 'that names a class' }]
    : [];
}

function warningFor({ rule, entry, reason, only }: Cause, isSolvedByPolicy: boolean): string {
  // The rules of an entry share one failurePolicy, which is Ignore only if they all say so.
  const failing = entry.rules.filter(({ failurePolicy }) => failurePolicy === 'Fail').map(({ name }) => name);
  const usePolicy = `pass --in-process all (Kubernetes 1.${FIRST_MINOR.v1beta1} or later), or `;
  return [
    `the rule ${rule.name} sends the webhook every new ${entry.kind} in its scope${only ? ` ${only}` : ''}, since ${reason}.`,
    `While the webhook is down, ${STOPPED_BY_OUTAGE.get(resourceName(entry)) ?? ''}.`,
    `To avoid that, ${isSolvedByPolicy ? usePolicy : ''}set failurePolicy: Ignore on ${failing.join(', ')}`,
  ].join(' ');
}
