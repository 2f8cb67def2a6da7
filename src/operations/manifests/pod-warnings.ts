import { formatPath, stringAt } from '../../base/paths.js';
import type { Rule } from '../../engine/rule.js';
import { RuleSet } from '../../engine/rule-set.js';
import { resourceName, sameKind } from '../../kubernetes/objects.js';
import { isTemplated } from '../../rules/set-fields/assign.js';
import { assignmentsOf } from '../../rules/set-fields/assignment.js';
import { MIN_KUBE_MINOR, withDefaultPolicyVersion } from '../../registration/in-process.js';
import { leftToWebhook, type CallCondition, type PlacedStep } from '../../registration/conditions.js';
import type { AdmissionPlan } from '../../registration/admission-plan.js';
import { failurePolicyOf, type WebhookEntry } from '../../registration/entries.js';
import { planAdmission, type RegistrationOptions } from '../../registration/registration.js';

// The webhook's `matchConditions` (its call condition) normally let a conforming Pod skip the webhook, even while it is
// down. This file warns about the rules for which a call condition cannot do that.

/** Pods and the resources that controllers create before Pods, each with the effect of a webhook outage on it. */
const OUTAGE_EFFECTS = new Map([
  ['pods', 'no such Pod can be created'],
  ['replicasets.apps', 'their Deployments cannot roll out'],
  ['controllerrevisions.apps', 'their StatefulSets and DaemonSets cannot roll out'],
  ['jobs.batch', 'no such Job can start, nor can a CronJob start one'],
  ['persistentvolumeclaims', 'no Pod that needs a new claim can start'],
]);

/** Why the API server calls the webhook for a create that may already conform. */
interface CallReason {
  reason: string;
  /** Narrows "every new Pod", as in "that has spec.nodeName". */
  qualifier?: string;
}

/** A rule that makes conforming creates depend on the webhook, and the webhook entry through which it is called. */
interface BlockingCause extends CallReason {
  rule: Rule;
  entry: WebhookEntry;
}

/** Returns a warning, with remedies, for each rule that blocks conforming Pods while the webhook is down. */
export function podWarnings(
  ruleSet: RuleSet,
  admissionPlan: AdmissionPlan,
  options: RegistrationOptions,
): string[] {
  const found = blockingCauses(admissionPlan);
  if (found.length === 0) return [];
  const causesWithPolicies =
    // Policies are no way out if they are already in use, or under the controller, which has none.
    options.inProcess?.mode === 'all' || options.revision !== undefined
      ? found
      : blockingCauses(
          planAdmission(rulesOnPods(ruleSet), { ...options, inProcess: withDefaultPolicyVersion('all') }),
        );

  const warnings = found.map((cause) => {
    const isSame = (other: BlockingCause): boolean =>
      other.rule.name === cause.rule.name && sameKind(other.entry, cause.entry);
    return warningFor(cause, !causesWithPolicies.some(isSame));
  });
  return [...new Set(warnings)];
}

/** Narrows the rules to the resources in `OUTAGE_EFFECTS`, since compiling policies for the others would be slow. */
function rulesOnPods({ rules }: RuleSet): RuleSet {
  return new RuleSet(
    rules.map((rule) => ({
      ...rule,
      match: rule.match.filter((resource) => OUTAGE_EFFECTS.has(resourceName(resource))),
    })),
  );
}

function blockingCauses({ calls }: AdmissionPlan): BlockingCause[] {
  return calls
    .filter(({ entry }) => OUTAGE_EFFECTS.has(resourceName(entry)) && failurePolicyOf(entry) === 'Fail')
    .flatMap(({ entry, condition }) => {
      const causes = entry.rules
        .filter(({ trigger }) => trigger.create)
        .flatMap((rule) => {
          const reasons = callReasonsOf(rule, entry, condition);
          const widest = reasons.find(({ qualifier }) => qualifier === undefined) ?? reasons[0];
          return widest ? [{ ...widest, rule, entry }] : [];
        });
      // If the rules together are too large for a call condition, they share that one cause, so warn only once.
      return condition.testsConformance ? causes : causes.slice(0, 1);
    });
}

function callReasonsOf(rule: Rule, entry: WebhookEntry, condition: CallCondition): CallReason[] {
  if (!condition.testsConformance)
    return [{ reason: 'this rule and the others for that kind do not fit one call condition' }];
  const steps = condition.coverage?.steps.get(rule) ?? leftToWebhook(rule, entry);
  return [
    ...steps.flatMap((step) => lookupReasons(rule, step, entry)),
    ...hashReasons(rule),
    ...classReasons(rule),
  ];
}

/**
 * Returns the reasons due to `fromNamespace`. A call condition cannot read the Namespace, so it cannot check a value
 * that comes from there.
 */
function lookupReasons(rule: Rule, { step, doneBy }: PlacedStep, entry: WebhookEntry): CallReason[] {
  const [field = []] = step.writes;
  // Rules skip the template of an object that has a controller, and of these kinds only a Job often has none.
  if (!step.lookup || doneBy === 'trusted' || (isTemplated(field) && entry.kind !== 'Job')) return [];
  const reason = 'a call condition cannot read fromNamespace';
  if (!step.lookup.showsWhenDone) return [{ reason }];
  const qualifier = `that lacks ${formatPath(field)}`;
  if (doneBy !== 'policy') return [{ reason, qualifier }];
  const hasFallback = assignmentsOf(rule).some((each) => each.field === field && each.value !== undefined);
  return hasFallback ? [] : [{ reason, qualifier: `${qualifier} where its Namespace has no value for it` }];
}

/**
 * Returns the reasons due to hashed labels and names, which CEL cannot compute. An image with a tag or a registry is
 * never a valid label value, so it is always hashed.
 */
function hashReasons(rule: Rule): CallReason[] {
  const reason = 'a call condition cannot check a hash';
  const hashed = (rule.labels ?? []).flatMap(({ field, encoding, isFromNamespace }): CallReason[] => {
    if (encoding === 'sha224')
      return [{ reason, qualifier: isFromNamespace ? undefined : `that has ${formatPath(field)}` }];
    const isImage = encoding === 'safe' && field.at(-1) === 'image';
    return isImage ? [{ reason, qualifier: 'whose image has a ":" or "/"' }] : [];
  });
  const [idField] = rule.reads;
  return idField && stringAt(rule.source, ['normalizeName', 'when']) === 'always'
    ? [{ reason, qualifier: `that has a name and ${formatPath(idField)}` }]
    : hashed;
}

/** Returns the reason due to `restrict`, which must look up the named class. */
function classReasons(rule: Rule): CallReason[] {
  return rule.phase === 'validate' && rule.type === 'selectClass'
    ? [{ reason: 'only the webhook can check restrict', qualifier: 'that names a class' }]
    : [];
}

function warningFor({ rule, entry, reason, qualifier }: BlockingCause, isSolvedByPolicy: boolean): string {
  // The rules of an entry share one failurePolicy, which is Ignore only if they all say so.
  const failing = entry.rules.filter(({ failurePolicy }) => failurePolicy === 'Fail').map(({ name }) => name);
  const usePolicy = `pass --in-process all (Kubernetes 1.${MIN_KUBE_MINOR.v1beta1} or later), or `;
  return [
    `the rule ${rule.name} sends the webhook every new ${entry.kind} in its scope${qualifier ? ` ${qualifier}` : ''}, since ${reason}.`,
    `While the webhook is down, ${OUTAGE_EFFECTS.get(resourceName(entry)) ?? ''}.`,
    `To avoid that, ${isSolvedByPolicy ? usePolicy : ''}set failurePolicy: Ignore on ${failing.join(', ')}`,
  ].join(' ');
}
