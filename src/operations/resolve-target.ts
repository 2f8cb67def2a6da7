import type { ApiClient } from '../cluster/client.js';
import type { ServedResource } from '../cluster/discovery.js';
import { resolveResource } from '../cluster/resolve-resource.js';
import type { RuleSet } from '../engine/rule-set.js';

/** The resource that a user means by a word, in the version whose layout its rules follow. */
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
