import { isMap, type Json, type JsonMap } from '../../base/json.js';
import { formatPath, listAt, stringAt, valueAt, type Path } from '../../base/paths.js';
import type { KindSchema } from '../check/kind-schema.js';

/** A field that an example may use. */
export interface Field {
  path: Path;
  /** The last step of the path. */
  key: string;
  schema: JsonMap;
  type: string;
  description: string;
  isRequired: boolean;
  /** True if writing the field cannot create a parent that lacks a required field. */
  isSafeToSet: boolean;
}

/** Deep enough for the Pod spec of a workload's template. */
const MAX_DEPTH = 4;
const MAX_KEY_LENGTH = 63;
/** Fields that Kubernetes or a controller fills in, and the parts of a reference that say its type. */
const SYSTEM_FIELD = /^(metadata|apiVersion|apiGroup|nodeName|volumeName|podCIDR|healthCheckNodePort)$/;
const EXCLUDED_ROOT_KEYS = ['kind', 'status'];

/**
 * Returns a kind's fields, except those in lists, `metadata` and `status`. They are sorted by depth, then with `spec`'s
 * first, then by name.
 */
export function fieldsOf({ root, resolve }: KindSchema): Field[] {
  function childrenOf(parent: Pick<Field, 'path' | 'schema' | 'isRequired' | 'isSafeToSet'>): Field[] {
    const required = listAt(parent.schema, ['required']);
    const isPresent = parent.isRequired || formatPath(parent.path) === 'spec';
    return propertiesOf(parent).flatMap(([key, property]) => {
      const schema = resolve(property);
      const description = stringAt(property, ['description']);
      if (!isMap(schema) || /\bdeprecated\b|\balpha\b|read-only/i.test(description)) return [];
      return {
        path: [...parent.path, key],
        key,
        schema,
        type: stringAt(schema, ['type']),
        description,
        isRequired: required.includes(key),
        isSafeToSet: parent.isSafeToSet && (isPresent || required.every((other) => other === key)),
      };
    });
  }

  let level = childrenOf({ path: [], schema: isMap(root) ? root : {}, isRequired: true, isSafeToSet: true });
  const levels = [level];
  for (let depth = 1; depth < MAX_DEPTH; depth++) levels.push((level = level.flatMap(childrenOf)));
  return levels.flat();
}

/**
 * Returns a field's usable properties. A top-level free-form map, such as a ConfigMap's `data`, gets the key `example`.
 */
function propertiesOf({ path, schema }: Pick<Field, 'path' | 'schema'>): [string, Json][] {
  const { properties, additionalProperties } = schema;
  if (!isMap(properties))
    return path.length === 1 && isMap(additionalProperties) ? [['example', additionalProperties]] : [];
  return Object.entries(properties)
    .filter(([key]) => key !== '' && !SYSTEM_FIELD.test(key) && key.length <= MAX_KEY_LENGTH)
    .filter(([key]) => path.length > 0 || !EXCLUDED_ROOT_KEYS.includes(key))
    .sort(([left], [right]) => Number(right === 'spec') - Number(left === 'spec') || (left < right ? -1 : 1));
}

/** Checks whether a field holds a single string, number or boolean. Base64 bytes do not count. */
export function isScalarField({ type, schema }: Field): boolean {
  return ['string', 'integer', 'number', 'boolean'].includes(type) && schema.format !== 'byte';
}

/** Checks whether a field is a string with no `enum` and no `format`. */
export function isFreeText({ type, schema }: Field): boolean {
  return type === 'string' && schema.enum === undefined && schema.format === undefined;
}

/** Returns a value that the field's schema accepts, or `undefined` if its constraints make that hard to know. */
export function sampleValue(field: Field): Json | undefined {
  const { schema, type } = field;
  if (
    ['x-kubernetes-validations', 'allOf', 'anyOf', 'oneOf', 'not', 'multipleOf'].some((key) => key in schema)
  )
    return undefined;
  if (schema.enum !== undefined)
    return listAt(schema, ['enum']).find((value) => value !== null && value !== '');
  if (type === 'boolean') return false;
  if (type !== 'string') return sampleNumber(schema);
  const isAnyText = ['pattern', 'minLength', 'maxLength'].every((key) => !(key in schema));
  return isFreeText(field) && isAnyText ? 'example' : undefined;
}

function sampleNumber(schema: JsonMap): number | undefined {
  const [minimum, maximum] = [
    Number(valueAt(schema, ['minimum']) ?? -Infinity),
    Number(valueAt(schema, ['maximum']) ?? Infinity),
  ];
  return [600, 1, Math.floor(minimum) + 1].find(
    (value) => Number.isSafeInteger(value) && value > minimum && value < maximum,
  );
}
