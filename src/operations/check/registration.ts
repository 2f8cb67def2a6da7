import { sameContent, type Json, type JsonMap } from '../../base/json.js';
import { listAt, stringAt, valueAt } from '../../base/paths.js';
import { isExpired } from '../../certificates/pem.js';
import type { ApiClient } from '../../cluster/client.js';
import { listPages } from '../../cluster/pages.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { nameOf, resourceName, type Resource } from '../../kubernetes/objects.js';
import { PHASES, type Phase } from '../../rules/phase.js';
import { configurationsPath, WEBHOOK_CONFIGURATIONS } from '../../webhook/names.js';
import { authoritiesOf } from '../../webhook/registration/ca-bundle.js';
import type { Check, Problem } from './checks.js';

/** What decides whether a webhook is called. Its address and timeout are the site's own business. */
const DECIDING_KEYS = [
  'rules',
  'matchConditions',
  'matchPolicy',
  'namespaceSelector',
  'objectSelector',
  'failurePolicy',
  'reinvocationPolicy',
];
const REAPPLY = 'apply "kube-usher manifests --only registration"';

/** Checks of the installed webhook configurations. `expected` gives the webhooks that the rules call for. */
export function registrationChecks(
  client: ApiClient,
  ruleSet: RuleSet,
  expected: (phase: Phase) => JsonMap[],
): Check[] {
  return PHASES.map((phase) => {
    const { name } = WEBHOOK_CONFIGURATIONS[phase];
    return {
      subject: name,
      async *run() {
        const all: JsonMap[] = [];
        for await (const { items } of listPages(client, configurationsPath(phase))) all.push(...items);
        const installed = listAt(
          all.find((configuration) => nameOf(configuration) === name),
          ['webhooks'],
        );
        yield* compare(installed, expected(phase));
        yield* checkBundles(installed);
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

function* compare(installed: Json[], expected: JsonMap[]): Generator<Problem> {
  const problem = (message: string): Problem => ({
    check: 'registration',
    message: `${message}; ${REAPPLY}`,
  });
  if (installed.length === 0 && expected.length > 0) {
    yield problem('no webhook is registered');
    return;
  }
  for (const wanted of expected) {
    const actual = installed.find((webhook) => webhookName(webhook) === webhookName(wanted));
    // The API server fills in an empty objectSelector.
    const differing = DECIDING_KEYS.filter(
      (key) => !sameContent(valueAt(actual, [key]) ?? {}, wanted[key] ?? {}),
    );
    if (actual === undefined) yield problem(`webhook ${webhookName(wanted)} is not registered`);
    else if (differing.length > 0)
      yield problem(`webhook ${webhookName(wanted)} differs from the rules in ${differing.join(', ')}`);
  }
  for (const name of installed.map(webhookName)) {
    if (!expected.some((wanted) => webhookName(wanted) === name))
      yield problem(`webhook ${name} has no rule`);
  }
}

function* checkBundles(installed: Json[]): Generator<Problem> {
  const bundles = installed.map(authoritiesOf);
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
    const shared = mutated.filter((target) => rules.some((rule) => covers(rule, target))).map(resourceName);
    if (shared.length > 0) {
      yield {
        check: 'order',
        message: `${nameOf(configuration)} runs after ours on ${shared.join(', ')}, so its changes can go unseen; give it an earlier name`,
      };
    }
  }
}

function covers(rule: Json, { group, resource }: Resource): boolean {
  const lists = (key: string, ...values: string[]): boolean =>
    ['*', ...values].some((value) => listAt(rule, [key]).includes(value));
  return (
    lists('apiGroups', group) &&
    lists('resources', resource, '*/*', `${resource}/*`) &&
    lists('operations', 'CREATE', 'UPDATE')
  );
}
