import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap, valueAt } from '../../base/paths.js';
import { quote, didYouMean } from '../../base/text.js';
import { hasStatusCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ServedResource } from '../../cluster/discovery.js';
import { ambiguousResourceError, resolveResource } from '../../cluster/resolve-resource.js';
import { matchesResourceArg } from '../../kubernetes/resource-names.js';
import { compileRule } from '../../engine/compile-rule.js';
import { resourcesNamed } from '../../engine/match.js';
import { podPathOf } from '../../kubernetes/pods.js';
import { resourceName } from '../../kubernetes/objects.js';
import type { Source } from '../../yaml/documents.js';
import { clusterCatalog, REPLICAS_PATH, readScaledPaths, type Catalog } from '../check/catalog.js';
import { crdCatalog } from '../check/crd-catalog.js';
import { examplesFor } from './examples.js';
import { fieldsOf, isScalarField, type Field } from './fields.js';
import { renderStarter, type Starter } from './render-starter.js';
import { WORKLOAD_EXAMPLES } from './workload-examples.js';

/** Options for generating a starter rules file. */
export interface InitOptions {
  /** A resource name in any form that kubectl accepts. */
  resourceArg: string;
  /** The URL of `rules.schema.json`, for the editor's YAML language server. */
  schemaUrl: string;
}

/**
 * The API groups of the built-in class kinds that a rule can pick. PriorityClass is left out, since a Pod's priority is
 * resolved before any webhook runs.
 */
const CLASS_GROUPS = ['storage.k8s.io', 'networking.k8s.io', 'node.k8s.io'];

/** Generates a starter rules file for `workloads` or a built-in kind of workload. Returns `undefined` for any other. */
export function initForWorkloads({ resourceArg, schemaUrl }: InitOptions): string | undefined {
  const [first, second] = resourcesNamed(resourceArg);
  if (!first || !podPathOf(first)) return undefined;
  const [name, match] = second ? ['workload', 'workloads'] : [first.kind, first.resource];
  const notes = second ? [] : ['To cover Pods and every other built-in workload too, match workloads.'];
  return renderWorkloadStarter({ name, match, notes, schemaUrl }, match);
}

function renderWorkloadStarter(starter: Omit<Starter, 'examples' | 'title'>, subject: string): string {
  return renderStarter({
    ...starter,
    examples: WORKLOAD_EXAMPLES,
    title: `Rules for ${subject} that most teams want.`,
  });
}

/** Generates a starter rules file for a resource that a cluster serves. It needs no permission beyond discovery. */
export async function initFromCluster(
  client: ApiClient,
  { resourceArg, schemaUrl }: InitOptions,
): Promise<string> {
  return buildStarter(clusterCatalog(client), await resolveResource(client, resourceArg, []), schemaUrl);
}

/** Generates a starter rules file for a resource that CRD files define. */
export function initFromCrds(
  sources: readonly Source[],
  { resourceArg, schemaUrl }: InitOptions,
): Promise<string> {
  const catalog = crdCatalog(sources);
  const [found, ...others] = catalog.resources.filter((candidate) =>
    matchesResourceArg(resourceArg, candidate),
  );
  if (!found) {
    const names = catalog.resources.map(
      resourceArg.includes('.') ? resourceName : ({ resource }) => resource,
    );
    throw new InputError(
      `the CRDs serve no resource ${quote(resourceArg)}${didYouMean(resourceArg, [...new Set(names)])}`,
    );
  }
  const otherMatch = others.find((other) => resourceName(other) !== resourceName(found));
  if (otherMatch) throw ambiguousResourceError(resourceArg, found, otherMatch);
  return buildStarter(catalog, found, schemaUrl);
}

async function buildStarter(catalog: Catalog, served: ServedResource, schemaUrl: string): Promise<string> {
  const { group, kind, resource, version } = served;
  const [compileError] = compileErrorsFor({ group, kind, resource, version }, 'metadata.name');
  if (compileError !== undefined)
    throw new InputError(`no rule may match ${quote(resourceName(served))}: ${compileError}`);

  const groups = await Promise.all([...new Set([group, ...CLASS_GROUPS])].map(catalog.discoverGroup));
  const classCandidates = groups.flatMap(({ resources }) => resources);
  const versions = classCandidates.filter((other) => resourceName(other) === resourceName(served));
  const match = { group, kind, resource, ...(versions.length > 1 && { version }) };
  const schema = await catalog.readSchema(served);
  // Avoid the fields that `/scale` changes, since no rule sees those writes. If the user may not read the CRD, assume
  // `spec.replicas`.
  const scaled = await readScaledPaths(catalog, versions).catch((error: unknown) => {
    if (!hasStatusCode(error, 403)) throw error;
    return [REPLICAS_PATH];
  });
  const isUsable = ({ path }: Field): boolean =>
    !scaled.some((other) => pathsOverlap(other, path)) &&
    (resourceName(served) !== 'secrets' || compileErrorsFor(match, formatPath(path)).length === 0);
  const fields = (schema ? fieldsOf(schema) : []).filter(isUsable);
  const notes = [
    served.namespaced
      ? 'To limit a rule, give it namespaces: [a, b], a namespaceSelector, an objectSelector or exclude.'
      : 'The resource is cluster-scoped. To limit a rule, give it an objectSelector or exclude, not namespaces.',
    ...('version' in match
      ? [`The paths follow ${version}, one of several versions. The API server converts the others.`]
      : []),
    ...(fields.some(isScalarField)
      ? []
      : ['Its schema names no field that suits, so labels and annotations stand in.']),
  ];
  const starter = { name: kind, match, notes, schemaUrl };
  const podTemplate = podTemplateAmong(fields);
  if (podTemplate)
    return renderWorkloadStarter({ ...starter, match: { ...match, podTemplate } }, resourceName(served));
  return renderStarter({
    ...starter,
    examples: examplesFor({ served, fields, classCandidates }),
    title: `Rules for ${resourceName(served)}, with an example of each type. The fields and values are only suggestions.`,
  });
}

/** Returns the path of the first field that holds a `spec` with `containers` and the other fields of a pod. */
function podTemplateAmong(fields: readonly Field[]): string | undefined {
  const isPodSpec = ({ path, key, schema }: Field): boolean =>
    key === 'spec' &&
    path.length > 1 &&
    ['containers', 'volumes', 'hostPID'].every((name) => valueAt(schema, ['properties', name]));
  const spec = fields.find(isPodSpec);
  return spec && formatPath(spec.path.slice(0, -1));
}

/** Compiles a trial rule that reads this field of this resource, and returns its errors. */
function compileErrorsFor(match: JsonMap, field: string): string[] {
  const errors: string[] = [];
  compileRule(
    { name: 'trial', match: [match], setOnce: { fields: [field] } },
    { refuse: (_at, problem) => errors.push(problem), warn: () => undefined },
  );
  return errors;
}
