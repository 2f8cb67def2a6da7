import { withPickedKeys } from '../../base/elements.js';
import {
  formatPath,
  listAt,
  pathCovers,
  pathsOverlap,
  stringAt,
  valueAt,
  type Path,
} from '../../base/paths.js';
import { suggest } from '../../base/text.js';
import { unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { apiVersionOf, discoverGroup, type ServedResource } from '../../cluster/discovery.js';
import type { Rule } from '../../engine/compile-rule.js';
import type { RuleSet, Target } from '../../engine/rule-set.js';
import { missesClusterScoped } from '../../engine/scope.js';
import { NAME, resourceName } from '../../kubernetes/objects.js';
import { checkAssignment } from './assignments.js';
import { INCOMPLETE, type Check, type Problem } from './checks.js';
import { schemaProbe } from './openapi.js';

/** Checks of each rule against what the cluster serves. */
export function resourceChecks(client: ApiClient, ruleSet: RuleSet): Check[] {
  return ruleSet.targets.map((target) => ({
    subject: resourceName(target),
    run: () => checkTarget(client, target),
  }));
}

async function* checkTarget(client: ApiClient, target: Target): AsyncGenerator<Problem> {
  const { resources: inGroup, failures } = await discoverGroup(client, target.group);
  const versions = inGroup.filter(({ resource }) => resource === target.resource);
  const judged = versions.filter(({ version }) => (target.version ?? version) === version);
  const [served] = judged;

  const unknown = failures.filter(({ version }) => !version || (target.version ?? version) === version);
  for (const { error } of unknown) yield { check: INCOMPLETE, message: error.message };
  if (!served && unknown.length > 0) return;

  if (versions.length === 0) {
    const hint =
      suggest(target.resource, [...new Set(inGroup.map(({ resource }) => resource))]) ||
      '; install its CRD or remove the rule';
    yield { check: 'resource', message: `the cluster does not serve this resource${hint}` };
  } else if (!served) {
    yield {
      check: 'version',
      message: `the pinned version ${target.version ?? ''} is not served, so no rule runs; pin one of ${versions.map(({ version }) => version).join(', ')}`,
    };
  } else if (served.kind !== target.kind) {
    yield { check: 'resource', message: `its kind is ${served.kind}, not ${target.kind}, so no rule runs` };
  } else {
    for (const { name } of target.rules.filter((rule) => missesClusterScoped(rule, served))) {
      yield {
        check: 'scope',
        message: `rule ${name} lists namespaces, but the resource is cluster-scoped, so it never runs`,
      };
    }
    yield* checkRename(client, served, target.rules);
    for (const version of judged) yield* checkSchema(client, version, target.rules);
    yield* checkScale(client, versions, target.rules);
  }
}

async function* checkSchema(
  client: ApiClient,
  served: ServedResource,
  rules: Rule[],
): AsyncGenerator<Problem> {
  const probe = await schemaProbe(client, served);
  if (!probe) {
    yield { check: INCOMPLETE, message: `${served.version} publishes no schema, so its paths are unchecked` };
    return;
  }
  for (const { name, reads, writes, free = [], assumed = [], samples = [], assignments = [] } of rules) {
    for (const assignment of assignments)
      yield* checkAssignment(probe, assignment, `in ${served.version}, rule ${name}`);
    for (const { path, value = null } of samples) {
      const reason = probe.whyMistyped(path, value);
      if (reason !== undefined)
        yield {
          check: 'type',
          message: `in ${served.version}, what rule ${name} writes would be refused: ${reason}`,
        };
    }
    const named = [...reads.filter((read) => !assumed.includes(read)), ...free, ...writes];
    for (const path of withPickedKeys(named)) {
      const reason = probe.whyUnknown(path);
      if (reason === undefined) continue;
      const [check, effect] = writes.includes(path)
        ? ['pruned', 'writes would be pruned']
        : ['schema', 'reads is never stored'];
      yield {
        check,
        message: `in ${served.version}, what rule ${name} ${effect}: ${formatPath(path)}: ${reason}`,
      };
    }
  }
}

async function* checkScale(
  client: ApiClient,
  versions: ServedResource[],
  rules: Rule[],
): AsyncGenerator<Problem> {
  const scalable = versions.find(({ subresources }) => subresources.includes('scale'));
  if (!scalable) return;
  const crd = await unlessMissing(
    client.get(`/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${resourceName(scalable)}`),
  );
  const custom = listAt(crd, ['spec', 'versions']).map((version) =>
    stringAt(version, ['subresources', 'scale', 'specReplicasPath']),
  );
  const scaled: Path[] = (crd ? custom.filter((path) => path !== '') : ['.spec.replicas']).map((path) =>
    path.split('.').slice(1),
  );
  for (const { name, reads, writes, free = [] } of rules) {
    const watched = scaled.filter((replicas) => !free.some((path) => pathCovers(path, replicas)));
    const path = [...reads, ...writes].find((candidate) =>
      watched.some((replicas) => pathsOverlap(candidate, replicas)),
    );
    if (path)
      yield { check: 'scale', message: `/scale changes ${formatPath(path)} without rule ${name} seeing it` };
  }
}

async function* checkRename(
  client: ApiClient,
  served: ServedResource,
  rules: Rule[],
): AsyncGenerator<Problem> {
  const renaming = rules.find(
    ({ writes, mode, source, type }) =>
      mode === 'enforce' && writes.includes(NAME) && stringAt(source, [type, 'action']) !== 'deny',
  );
  if (!renaming) return;
  const service = await unlessMissing(
    client.get(`/apis/apiregistration.k8s.io/v1/apiservices/${served.version}.${served.group}`),
  );
  if (valueAt(service, ['spec', 'service'])) {
    yield {
      check: 'aggregated',
      message: `${apiVersionOf(served)} is an aggregated API, where a PUT may create; rule ${renaming.name} could corrupt its storage, so use action: deny`,
    };
  }
}
