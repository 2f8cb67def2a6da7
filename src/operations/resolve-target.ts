import type { ApiClient } from '../cluster/client.js';
import type { ServedResource } from '../cluster/discovery.js';
import { resolveResource } from '../cluster/resolve-resource.js';
import type { RuleSet } from '../engine/rule-set.js';

/** Resolves a resource argument through discovery. If the rules pin a version of the resource, that version is used. */
export async function resolveTarget(
  client: ApiClient,
  ruleSet: RuleSet,
  resourceArg: string,
): Promise<ServedResource> {
  const served = await resolveResource(
    client,
    resourceArg,
    ruleSet.targets.map(({ group }) => group),
  );
  return { ...served, version: ruleSet.targetFor(served)?.version ?? served.version };
}
