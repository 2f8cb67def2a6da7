import { unlessMissing } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { groupVersionPath, type ServedResource } from '../cluster/discovery.js';
import { isMap, type Json } from '../kubernetes/json.js';
import { formatPath, listAt, stringAt, valueAt, type Path, type Step } from '../kubernetes/paths.js';
import { suggest } from '../kubernetes/text.js';

/** Why a path is not in a kind's schema; nothing when it is, or when the schema keeps unknown fields there. */
export type SchemaProbe = (path: Path) => string | undefined;

/** Built from the published OpenAPI, which covers built-in kinds and needs no permission. */
export async function schemaProbe(
  client: ApiClient,
  served: ServedResource,
): Promise<SchemaProbe | undefined> {
  const schemas = valueAt(await unlessMissing(client.get(`/openapi/v3${groupVersionPath(served)}`)), [
    'components',
    'schemas',
  ]);
  const isOurKind = (type: Json): boolean =>
    (['group', 'version', 'kind'] as const).every((key) => stringAt(type, [key]) === served[key]);
  const root = Object.values(isMap(schemas) ? schemas : {}).find((schema) =>
    listAt(schema, ['x-kubernetes-group-version-kind']).some(isOurKind),
  );
  if (root === undefined) return undefined;

  function resolve(schema: Json | undefined): Json | undefined {
    const reference = stringAt(schema, ['$ref']) || stringAt(schema, ['allOf', 0, '$ref']);
    return reference === '' ? schema : valueAt(schemas, [reference.slice(reference.lastIndexOf('/') + 1)]);
  }

  return (path) => {
    let schema: Json | undefined = root;
    for (const [depth, step] of path.entries()) {
      const child = childSchema(schema, step);
      if (child === undefined)
        return keepsAnything(schema) ? undefined : explain(schema, path.slice(0, depth), step);
      schema = resolve(child);
    }
    return undefined;
  };
}

function childSchema(schema: Json | undefined, step: Step): Json | undefined {
  if (typeof step !== 'string') return valueAt(schema, ['items']);
  const anyKey = valueAt(schema, ['additionalProperties']);
  return valueAt(schema, ['properties', step]) ?? (anyKey === false ? undefined : anyKey);
}

function keepsAnything(schema: Json | undefined): boolean {
  return schema === true || valueAt(schema, ['x-kubernetes-preserve-unknown-fields']) === true;
}

function explain(schema: Json | undefined, parent: Path, step: Step): string {
  const place = formatPath(parent) || 'the object';
  const type = stringAt(schema, ['type']);
  if (typeof step !== 'string') return `${place} is not a list`;
  if (type !== 'object') return `${place} is ${type === 'array' ? 'a list' : 'not a map'}`;
  const properties = valueAt(schema, ['properties']);
  return `${place} has no field ${formatPath([step])}${suggest(step, isMap(properties) ? Object.keys(properties) : [])}`;
}
