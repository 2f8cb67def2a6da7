import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap } from '../../base/paths.js';
import { quote, didYouMean } from '../../base/text.js';
import { hasStatusCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ServedResource } from '../../cluster/discovery.js';
import {
  ambiguousResourceError,
  matchesResourceArg,
  resolveResource,
} from '../../cluster/resolve-resource.js';
import { compileRule } from '../../engine/compile-rule.js';
import { resourceName } from '../../kubernetes/objects.js';
import type { Source } from '../../yaml/documents.js';
import { clusterCatalog, REPLICAS_PATH, readScaledPaths, type Catalog } from '../check/catalog.js';
import { crdCatalog } from '../check/crd-catalog.js';
import { examplesFor } from './examples.js';
import { fieldsOf, isScalarField, type Field } from './fields.js';
import { renderStarter } from './render-starter.js';

/** What the starter file is for. */
export interface InitOptions {
  /** One of kubectl's names for the resource. */
  resourceArg: string;
  /** Where an editor finds `rules.schema.json`. */
  schemaUrl: string;
}

/** Where Kubernetes keeps the classes that a rule can pick. A Pod's priority is settled before any webhook runs. */
const CLASS_GROUPS = ['storage.k8s.io', 'networking.k8s.io', 'node.k8s.io'];

/** A rules file to start from, for a resource of a cluster. It needs no permission beyond discovery. */
export async function initFromCluster(
  client: ApiClient,
  { resourceArg, schemaUrl }: InitOptions,
): Promise<string> {
  return buildStarter(clusterCatalog(client), await resolveResource(client, resourceArg, []), schemaUrl);
}

/** The same, for a resource that some files define. */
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
  // No rule sees what `/scale` changes. For a user who may not read the CRD, that is taken to be the usual field.
  const scaled = await readScaledPaths(catalog, versions).catch((error: unknown) => {
    if (!hasStatusCode(error, 403)) throw error;
    return [REPLICAS_PATH];
  });
  const isUsable = ({ path }: Field): boolean =>
    !scaled.some((other) => pathsOverlap(other, path)) &&
    (resourceName(served) !== 'secrets' || compileErrorsFor(match, formatPath(path)).length === 0);
  const fields = (schema ? fieldsOf(schema) : []).filter(isUsable);
  const examples = examplesFor({ served, fields, classCandidates });
  return renderStarter({ served, match, examples, hasFields: fields.some(isScalarField), schemaUrl });
}

/** Why loading would refuse a rule that reads this field of this resource. */
function compileErrorsFor(match: JsonMap, field: string): string[] {
  const errors: string[] = [];
  compileRule(
    { name: 'trial', match: [match], setOnce: { fields: [field] } },
    { refuse: (_at, problem) => errors.push(problem), warn: () => undefined },
  );
  return errors;
}
