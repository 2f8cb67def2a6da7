import { InputError } from '../../base/errors.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverResource, type ServedResource } from '../../cluster/discovery.js';
import { RuleSet } from '../../engine/rule-set.js';
import { matchesKeyOrPrefix } from '../../kubernetes/labels.js';
import { resourceName, sameKind } from '../../kubernetes/objects.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import { requireInstalledRules, readInstalledRules } from '../installed-rules.js';
import { resolveTarget } from '../resolve-target.js';

/** The rules, resources and namespace that the user asked to backfill. */
export interface BackfillRequest {
  /** The rules to use. Defaults to the installed rules. */
  rules?: RuleSet;
  /** The names of the rules to run. If none are given, all rules run. */
  only?: readonly string[];
  /** Resource names in any form that kubectl accepts. If empty, every resource that a rule matches is used. */
  resourceArgs: readonly string[];
  removeLabels: readonly string[];
  /** The only namespace to visit. Defaults to all namespaces. */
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

/**
 * Decides which rules run on which resources. Throws for a resource that no rule matches, unless labels are being
 * removed from it, and for removing a label that a rule would write again.
 */
export async function planBackfill(client: ApiClient, request: BackfillRequest): Promise<BackfillPlan> {
  const { resourceArgs, removeLabels, installNamespace } = request;
  // Removing labels must also work after an uninstall, when there are no installed rules.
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
  // Two resource arguments, such as `deploy` and `deployments`, may name the same resource.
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
