import { deepEqual } from '../../base/json.js';
import { isExpired } from '../../certificates/pem.js';
import { ApiError } from '../../cluster/api-error.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { nameOf, resourceName, type Resource } from '../../kubernetes/objects.js';
import type { Webhook, WebhookConfiguration, WebhookRule } from '../../kubernetes/wire.js';
import { PHASES } from '../../rules/framework/phase.js';
import { RULE_SET_WEBHOOK, WEBHOOK_CONFIGURATIONS } from '../../registration/names.js';
import { webhookCasOf } from '../../webhook/ca-bundle.js';
import type { Check, Problem } from './checks.js';
import { reapplyAdvice, type ExpectedRegistration } from './expected-registration.js';
import { ourWebhooks, type InstalledRegistration } from './installed-registration.js';

/** The webhook fields that must match the rules. The address and timeout are not compared: an admin may change them. */
const COMPARED_KEYS: (keyof Webhook)[] = [
  'rules',
  'matchConditions',
  'matchPolicy',
  'namespaceSelector',
  'objectSelector',
  'failurePolicy',
  'reinvocationPolicy',
];

/**
 * Returns a check for each of our two webhook configurations: its webhooks, its CA bundles and, if mutating, its order.
 */
export function registrationChecks(
  ruleSet: RuleSet,
  { configurations }: InstalledRegistration,
  expected: ExpectedRegistration,
): Check[] {
  return PHASES.map((phase) => {
    const { name } = WEBHOOK_CONFIGURATIONS[phase];
    return {
      subject: name,
      *run() {
        const all = configurations[phase];
        if (all instanceof ApiError) throw all;
        const installed = ourWebhooks(all, phase) ?? [];
        for (const difference of webhookDifferences(
          installed.filter((webhook) => webhook.name !== RULE_SET_WEBHOOK),
          expected.webhooks[phase],
        ))
          yield { check: 'registration', message: `${difference}; ${reapplyAdvice(expected)}` };
        yield* checkCaBundles(installed);
        if (phase === 'mutate')
          yield* checkLaterWebhooks(
            all.filter((configuration) => nameOf(configuration) > name),
            ruleSet,
          );
      },
    };
  });
}

/** Yields a description of each difference between the installed webhooks and the expected ones. */
export function* webhookDifferences(installed: Webhook[], expected: Webhook[]): Generator<string> {
  if (installed.length === 0 && expected.length > 0) {
    yield 'no webhook is registered';
    return;
  }
  for (const wanted of expected) {
    const actual = installed.find(({ name }) => name === wanted.name);
    // The API server fills in an empty objectSelector.
    const differing = COMPARED_KEYS.filter((key) => !deepEqual(actual?.[key] ?? {}, wanted[key] ?? {}));
    if (actual === undefined) yield `webhook ${wanted.name ?? ''} is not registered`;
    else if (differing.length > 0)
      yield `webhook ${wanted.name ?? ''} differs from the rules in ${differing.join(', ')}`;
  }
  for (const { name } of installed) {
    if (!expected.some((wanted) => wanted.name === name)) yield `webhook ${name ?? ''} has no rule`;
  }
}

function* checkCaBundles(installed: Webhook[]): Generator<Problem> {
  const bundles = installed.map(webhookCasOf);
  const states = {
    'is empty or unreadable': bundles.filter((bundle) => bundle.length === 0).length,
    'has expired': bundles.filter((bundle) => bundle.length > 0 && bundle.every(isExpired)).length,
  };
  for (const [state, count] of Object.entries(states)) {
    if (count > 0)
      yield {
        check: 'ca-bundle',
        message: `caBundle ${state} in ${count} of ${installed.length} webhooks; see the server's log`,
      };
  }
}

/**
 * Reports mutating webhooks that run after ours on the same resources. The API server does not reinvoke a webhook that
 * it skipped, so a later one can change a field and leave the label copied from it stale.
 */
function* checkLaterWebhooks(later: WebhookConfiguration[], ruleSet: RuleSet): Generator<Problem> {
  const mutated = ruleSet.targets.filter(({ rules }) => rules.some(({ phase }) => phase === 'mutate'));
  for (const configuration of later) {
    const rules = (configuration.webhooks ?? []).flatMap((webhook) => webhook.rules ?? []);
    const shared = mutated
      .filter((target) => rules.some((rule) => webhookRuleCovers(rule, target)))
      .map(resourceName);
    if (shared.length > 0) {
      yield {
        check: 'order',
        message: `${nameOf(configuration)} runs after ours on ${shared.join(', ')}, so its changes can go unseen; give it an earlier name`,
      };
    }
  }
}

function webhookRuleCovers(rule: WebhookRule, { group, resource }: Resource): boolean {
  const listsAny = (listed: string[] | null | undefined, ...values: string[]): boolean =>
    ['*', ...values].some((value) => listed?.includes(value));
  return (
    listsAny(rule.apiGroups, group) &&
    listsAny(rule.resources, resource, '*/*', `${resource}/*`) &&
    listsAny(rule.operations, 'CREATE', 'UPDATE')
  );
}
