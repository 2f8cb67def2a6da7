import { isMap, own, type Json } from '../../base/json.js';
import { formatPath, listAt, stringAt, valueAt, type Path, type PathStep } from '../../base/paths.js';
import { suggest } from '../../base/text.js';
import { unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { groupVersionPath, type ServedResource } from '../../cluster/discovery.js';

/** Questions to a kind's schema. Each gives nothing when all is well, or when the schema takes anything there. */
export interface SchemaProbe {
  whyUnknown: (path: Path) => string | undefined;
  /** Why the API server would refuse this value at a path, by its type or that of something in it. */
  whyMistyped: (path: Path, value: Json) => string | undefined;
  /** What the API server fills in there before any webhook sees the object. */
  defaultAt: (path: Path) => Json | undefined;
}

const TYPE_NAMES: Record<string, string> = { object: 'a map', array: 'a list', integer: 'an integer' };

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

  const schemaAt = (path: Path): Json | undefined =>
    path.reduce<Json | undefined>((schema, step) => resolve(childSchema(schema, step)), root);

  function whyUnknown(path: Path): string | undefined {
    for (const [depth, step] of path.entries()) {
      const parent = schemaAt(path.slice(0, depth));
      if (childSchema(parent, step) === undefined)
        return keepsAnything(parent) ? undefined : explain(parent, path.slice(0, depth), step);
    }
    return undefined;
  }

  function whyMistyped(path: Path, value: Json): string | undefined {
    const [wanted, given] = [stringAt(schemaAt(path), ['type']), schemaTypeOf(value)];
    if (wanted === '' || value === null) return undefined;
    if (wanted !== given && !(wanted === 'number' && given === 'integer'))
      return `${formatPath(path)} is ${nameOfType(wanted)}, not ${nameOfType(given)}`;
    const children: [PathStep, Json][] = Array.isArray(value)
      ? [...value.entries()]
      : Object.entries(isMap(value) ? value : {});
    return children.map(([step, child]) => whyMistyped([...path, step], child)).find(Boolean);
  }

  function defaultAt(path: Path): Json | undefined {
    const parent = schemaAt(path.slice(0, -1));
    const step = path.at(-1) ?? '';
    // Built-in schemas give each required field its zero value as a default, which no absent parent gets.
    const isRequired = listAt(parent, ['required']).some((key) => key === step);
    // A default for any key of a map, or any element of a list, adds neither.
    const value = valueAt(parent, ['properties', step, 'default']);
    return isRequired && !value ? undefined : value;
  }

  return { whyUnknown, whyMistyped, defaultAt };
}

function schemaTypeOf(value: Json): string {
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : typeof value;
}

function nameOfType(type: string): string {
  return own(TYPE_NAMES, type) ?? `a ${type}`;
}

function childSchema(schema: Json | undefined, step: PathStep): Json | undefined {
  if (typeof step !== 'string') return valueAt(schema, ['items']);
  const anyKey = valueAt(schema, ['additionalProperties']);
  return valueAt(schema, ['properties', step]) ?? (anyKey === false ? undefined : anyKey);
}

function keepsAnything(schema: Json | undefined): boolean {
  return schema === true || valueAt(schema, ['x-kubernetes-preserve-unknown-fields']) === true;
}

function explain(schema: Json | undefined, parent: Path, step: PathStep): string {
  const place = formatPath(parent) || 'the object';
  const type = stringAt(schema, ['type']);
  if (typeof step !== 'string') return `${place} is not a list`;
  if (type !== 'object') return `${place} is ${type === 'array' ? 'a list' : 'not a map'}`;
  const properties = valueAt(schema, ['properties']);
  return `${place} has no field ${formatPath([step])}${suggest(step, isMap(properties) ? Object.keys(properties) : [])}`;
}
