import { formatPath, pathCovers, pathsOverlap, stringAt } from '../../base/paths.js';
import { didYouMean } from '../../base/text.js';
import { apiVersionOf, type ServedResource } from '../../cluster/discovery.js';
import type { Rule, Target } from '../../engine/rule.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { excludesClusterScoped } from '../../engine/scope.js';
import { NAME, resourceName } from '../../kubernetes/objects.js';
import { readScaledPaths, type Catalog } from './catalog.js';
import { INCOMPLETE, type Check, type Problem } from './checks.js';
import { schemaProblems } from './schema-problems.js';

/**
 * Returns a check for each resource that the rules match: that it is served, and that the rules fit its scope and
 * schema.
 */
export function resourceChecks(catalog: Catalog, ruleSet: RuleSet): Check[] {
  return ruleSet.targets.map((target) => ({
    subject: resourceName(target),
    run: () => checkTarget(catalog, target),
  }));
}

async function* checkTarget(catalog: Catalog, target: Target): AsyncGenerator<Problem> {
  const { resources: inGroup, failures } = await catalog.discoverGroup(target.group);
  const versions = inGroup.filter(({ resource }) => resource === target.resource);
  const evaluatedVersions = versions.filter(({ version }) => (target.version ?? version) === version);
  const [served] = evaluatedVersions;

  const discoveryFailures = failures.filter(
    ({ version }) => !version || (target.version ?? version) === version,
  );
  for (const { error } of discoveryFailures) yield { check: INCOMPLETE, message: error.message };
  if (!served && discoveryFailures.length > 0) return;

  if (versions.length === 0) {
    const hint =
      didYouMean(target.resource, [...new Set(inGroup.map(({ resource }) => resource))].sort()) ||
      `; ${catalog.messages.remedy}`;
    yield { check: 'resource', message: `${catalog.messages.notServed} this resource${hint}` };
  } else if (!served) {
    yield {
      check: 'version',
      message: `the pinned version ${target.version ?? ''} is not served, so no rule runs; pin one of ${versions.map(({ version }) => version).join(', ')}`,
    };
  } else if (served.kind !== target.kind) {
    yield { check: 'resource', message: `its kind is ${served.kind}, not ${target.kind}, so no rule runs` };
  } else {
    for (const { name } of target.rules.filter((rule) => excludesClusterScoped(rule, served))) {
      yield {
        check: 'scope',
        message: `rule ${name} lists namespaces, but the resource is cluster-scoped, so it never runs`,
      };
    }
    yield* checkRename(catalog, served, target.rules);
    for (const version of evaluatedVersions) yield* checkSchema(catalog, version, target.rules);
    yield* checkScale(catalog, versions, target.rules);
  }
}

async function* checkSchema(
  catalog: Catalog,
  served: ServedResource,
  rules: Rule[],
): AsyncGenerator<Problem> {
  const schema = await catalog.readSchema(served);
  if (!schema) {
    yield { check: INCOMPLETE, message: `${served.version} publishes no schema, so its paths are unchecked` };
    return;
  }
  yield* schemaProblems(schema, served.version, rules);
}

async function* checkScale(
  catalog: Catalog,
  versions: ServedResource[],
  rules: Rule[],
): AsyncGenerator<Problem> {
  const scaled = await readScaledPaths(catalog, versions);
  for (const { name, reads, writes, ignoredPaths = [] } of rules) {
    const watched = scaled.filter((replicas) => !ignoredPaths.some((path) => pathCovers(path, replicas)));
    const path = [...reads, ...writes].find((candidate) =>
      watched.some((replicas) => pathsOverlap(candidate, replicas)),
    );
    if (path)
      yield { check: 'scale', message: `/scale changes ${formatPath(path)} without rule ${name} seeing it` };
  }
}

async function* checkRename(
  catalog: Catalog,
  served: ServedResource,
  rules: Rule[],
): AsyncGenerator<Problem> {
  const renaming = rules.find(
    ({ writes, mode, source, type }) =>
      mode === 'enforce' && writes.includes(NAME) && stringAt(source, [type, 'action']) !== 'deny',
  );
  if (renaming && (await catalog.isAggregated(served))) {
    yield {
      check: 'aggregated',
      message: `${apiVersionOf(served)} is an aggregated API, where a PUT may create; rule ${renaming.name} could corrupt its storage, so use action: deny`,
    };
  }
}
