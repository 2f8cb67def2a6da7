import { InputError } from '../../base/errors.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverResource, type ServedResource } from '../../cluster/discovery.js';
import { RuleSet } from '../../engine/rule-set.js';
import { matchesKeyOrPrefix } from '../../kubernetes/labels.js';
import { resourceName, sameKind } from '../../kubernetes/objects.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import { requireInstalledRules, readInstalledRules } from '../installed-rules.js';
import { resolveTarget } from '../resolve-target.js';

/** What a user asks to have backfilled. */
export interface BackfillRequest {
  /** When absent, the installed rules. */
  rules?: RuleSet;
  /** Names of rules. With none, all run. */
  only?: readonly string[];
  /** Resources, as kubectl would take them. With none, all that a rule matches. */
  resourceArgs: readonly string[];
  removeLabels: readonly string[];
  /** When absent, all namespaces. */
  namespace?: string;
  installNamespace: string;
}

/** The rules that will run, and the resources that they will run on. */
export interface BackfillPlan {
  ruleSet: RuleSet;
  resources: ServedResource[];
  /** Resources that a rule matches and the cluster does not serve. */
  unserved: string[];
}

/** Settles which rules run on which resources, and refuses what would do nothing or be undone. */
export async function planBackfill(client: ApiClient, request: BackfillRequest): Promise<BackfillPlan> {
  const { resourceArgs, removeLabels, installNamespace } = request;
  // Cleaning up must work after an uninstall too.
  const isCleanUp = removeLabels.length > 0 && resourceArgs.length > 0;
  const allRules =
    request.rules ??
    (isCleanUp
      ? ((await readInstalledRules(client, installNamespace)) ?? new RuleSet([]))
      : await requireInstalledRules(client, installNamespace));
  const ruleSet = allRules.only(request.only);
  const found = await Promise.all(
    resourceArgs.length > 0
      ? resourceArgs.map((resourceArg) => resolveTarget(client, allRules, resourceArg))
      : ruleSet.targets.map((target) => discoverResource(client, target)),
  );
  // Two words may name one resource.
  const byName = new Map(
    found.filter((served) => served !== undefined).map((served) => [resourceName(served), served]),
  );
  const resources = [...byName.values()];
  for (const served of resources) {
    refuseOwnedLabels(allRules, served, removeLabels);
    if (!isCleanUp && !ruleSet.targetFor(served))
      throw new InputError(`no rule matches ${resourceName(served)}`);
  }
  return {
    ruleSet,
    // Namespaces come first, since the rules for other objects read their labels.
    resources: resources
      .filter(({ namespaced }) => namespaced || request.namespace === undefined)
      .sort((left, right) => Number(sameKind(right, NAMESPACES)) - Number(sameKind(left, NAMESPACES))),
    unserved:
      resourceArgs.length > 0
        ? []
        : ruleSet.targets.filter((_target, index) => !found[index]).map(resourceName),
  };
}

function refuseOwnedLabels(ruleSet: RuleSet, served: ServedResource, removeLabels: readonly string[]): void {
  const enforced = ruleSet.targetFor(served)?.rules.filter(({ mode }) => mode === 'enforce') ?? [];
  for (const { name, labels = [] } of enforced) {
    const owned = labels.find(({ label }) =>
      removeLabels.some((key) => matchesKeyOrPrefix(key, label) || matchesKeyOrPrefix(label, key)),
    );
    if (owned)
      throw new InputError(
        `rule ${name} still writes ${owned.label} on ${resourceName(served)}; remove it from the rules first`,
      );
  }
}
