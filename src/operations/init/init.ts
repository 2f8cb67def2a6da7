import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap } from '../../base/paths.js';
import { quote, suggest } from '../../base/text.js';
import { hasCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ServedResource } from '../../cluster/discovery.js';
import { ambiguous, isNameFor, resolveResource } from '../../cluster/resolve-resource.js';
import { compileRule } from '../../engine/compile-rule.js';
import { resourceName } from '../../kubernetes/objects.js';
import type { Source } from '../../yaml/documents.js';
import { clusterCatalog, REPLICAS, scaledFields, type Catalog } from '../check/catalog.js';
import { crdCatalog } from '../check/crd-catalog.js';
import { examplesFor } from './examples.js';
import { fieldsOf, isScalarField, type Field } from './fields.js';
import { starterText } from './starter-text.js';

/** What the starter file is for. */
export interface InitOptions {
  /** One of kubectl's names for the resource. */
  word: string;
  /** Where an editor finds `rules.schema.json`. */
  schemaUrl: string;
}

/** Where Kubernetes keeps the classes that a rule can pick. A Pod's priority is settled before any webhook runs. */
const CLASS_GROUPS = ['storage.k8s.io', 'networking.k8s.io', 'node.k8s.io'];

/** A rules file to start from, for a resource of a cluster. It needs no permission beyond discovery. */
export async function initFromCluster(client: ApiClient, { word, schemaUrl }: InitOptions): Promise<string> {
  return starterFor(clusterCatalog(client), await resolveResource(client, word, []), schemaUrl);
}

/** The same, for a resource that some files define. */
export function initFromCrds(sources: readonly Source[], { word, schemaUrl }: InitOptions): Promise<string> {
  const catalog = crdCatalog(sources);
  const [found, ...others] = catalog.resources.filter((candidate) => isNameFor(word, candidate));
  if (!found) {
    const names = catalog.resources.map(word.includes('.') ? resourceName : ({ resource }) => resource);
    throw new InputError(`the CRDs serve no resource ${quote(word)}${suggest(word, [...new Set(names)])}`);
  }
  const rival = others.find((other) => resourceName(other) !== resourceName(found));
  if (rival) throw ambiguous(word, found, rival);
  return starterFor(catalog, found, schemaUrl);
}

async function starterFor(catalog: Catalog, served: ServedResource, schemaUrl: string): Promise<string> {
  const { group, kind, resource, version } = served;
  const [refusal] = objectionsTo({ group, kind, resource, version }, 'metadata.name');
  if (refusal !== undefined)
    throw new InputError(`no rule may match ${quote(resourceName(served))}: ${refusal}`);

  const groups = await Promise.all([...new Set([group, ...CLASS_GROUPS])].map(catalog.group));
  const neighbours = groups.flatMap(({ resources }) => resources);
  const versions = neighbours.filter((other) => resourceName(other) === resourceName(served));
  const match = { group, kind, resource, ...(versions.length > 1 && { version }) };
  const schema = await catalog.schema(served);
  // No rule sees what `/scale` changes. For a user who may not read the CRD, that is taken to be the usual field.
  const scaled = await scaledFields(catalog, versions).catch((error: unknown) => {
    if (!hasCode(error, 403)) throw error;
    return [REPLICAS];
  });
  const isUsable = ({ path }: Field): boolean =>
    !scaled.some((other) => pathsOverlap(other, path)) &&
    (resourceName(served) !== 'secrets' || objectionsTo(match, formatPath(path)).length === 0);
  const fields = (schema ? fieldsOf(schema) : []).filter(isUsable);
  const examples = examplesFor({ served, fields, neighbours });
  return starterText({ served, match, examples, hasFields: fields.some(isScalarField), schemaUrl });
}

/** Why loading would refuse a rule that reads this field of this resource. */
function objectionsTo(match: JsonMap, field: string): string[] {
  const objections: string[] = [];
  compileRule(
    { name: 'trial', match: [match], setOnce: { fields: [field] } },
    { refuse: (_at, problem) => objections.push(problem), warn: () => undefined },
  );
  return objections;
}
