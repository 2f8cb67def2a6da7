import { deepEqual, type Json, type JsonMap } from '../../base/json.js';
import { listAt, stringAt, valueAt } from '../../base/paths.js';
import { isExpired } from '../../certificates/pem.js';
import { ApiError } from '../../cluster/api-error.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { nameOf, resourceName, type Resource } from '../../kubernetes/objects.js';
import { PHASES } from '../../rules/framework/phase.js';
import { WEBHOOK_CONFIGURATIONS } from '../../registration/names.js';
import { webhookCasOf } from '../../webhook/ca-bundle.js';
import type { Check, Problem } from './checks.js';
import { reapplyAdvice, type ExpectedRegistration } from './expected-registration.js';
import { ourWebhooks, type InstalledRegistration } from './installed-registration.js';

/** What decides whether a webhook is called. Its address and timeout are the site's own business. */
const COMPARED_KEYS = [
  'rules',
  'matchConditions',
  'matchPolicy',
  'namespaceSelector',
  'objectSelector',
  'failurePolicy',
  'reinvocationPolicy',
];

/** Checks of the installed webhook configurations. */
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
        for (const difference of webhookDifferences(installed, expected.webhooks[phase]))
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

function webhookName(webhook: Json): string {
  return stringAt(webhook, ['name']);
}

/** Each way in which the installed webhooks are not the expected ones. */
export function* webhookDifferences(installed: Json[], expected: JsonMap[]): Generator<string> {
  if (installed.length === 0 && expected.length > 0) {
    yield 'no webhook is registered';
    return;
  }
  for (const wanted of expected) {
    const actual = installed.find((webhook) => webhookName(webhook) === webhookName(wanted));
    // The API server fills in an empty objectSelector.
    const differing = COMPARED_KEYS.filter(
      (key) => !deepEqual(valueAt(actual, [key]) ?? {}, wanted[key] ?? {}),
    );
    if (actual === undefined) yield `webhook ${webhookName(wanted)} is not registered`;
    else if (differing.length > 0)
      yield `webhook ${webhookName(wanted)} differs from the rules in ${differing.join(', ')}`;
  }
  for (const name of installed.map(webhookName)) {
    if (!expected.some((wanted) => webhookName(wanted) === name)) yield `webhook ${name} has no rule`;
  }
}

function* checkCaBundles(installed: Json[]): Generator<Problem> {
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

/** A webhook that we skipped is not reinvoked, so a later one can change a field behind its label. */
function* checkLaterWebhooks(later: JsonMap[], ruleSet: RuleSet): Generator<Problem> {
  const mutated = ruleSet.targets.filter(({ rules }) => rules.some(({ phase }) => phase === 'mutate'));
  for (const configuration of later) {
    const rules = listAt(configuration, ['webhooks']).flatMap((webhook) => listAt(webhook, ['rules']));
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

function webhookRuleCovers(rule: Json, { group, resource }: Resource): boolean {
  const listsAny = (key: string, ...values: string[]): boolean =>
    ['*', ...values].some((value) => listAt(rule, [key]).includes(value));
  return (
    listsAny('apiGroups', group) &&
    listsAny('resources', resource, '*/*', `${resource}/*`) &&
    listsAny('operations', 'CREATE', 'UPDATE')
  );
}
