import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import type { Json } from '../base/json.js';
import { childAt, type Path, type PathStep } from '../base/paths.js';
import { quote, didYouMean } from '../base/text.js';

/** One way in which a value breaks its schema. */
export interface Violation {
  at: Path;
  message: string;
}

// The schemas are our own and a test validates them, so meta-schema validation is turned off to start faster.
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  useDefaults: true,
  allowUnionTypes: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
});

const TYPE_NAMES: Record<string, string> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  null: 'null',
};

/** Returns a validator that fills in a value's defaults in place and lists every violation, worded for users. */
export function createValidator(schema: object): (value: Json) => Violation[] {
  let validate: ValidateFunction | undefined;
  return (value) => {
    validate ??= ajv.compile(schema);
    validate(value);
    return (validate.errors ?? []).map((error) => violationOf(error, pathOf(value, error.instancePath)));
  };
}

/** Like `createValidator`, but compiles the schema of each `optional` key only when a value has it, to start faster. */
export function createLazyValidator(
  schema: { properties: Record<string, object> },
  optional: readonly string[],
): (value: Json) => Violation[] {
  const unchecked = Object.fromEntries(optional.map((key) => [key, true]));
  const checkRest = createValidator({ ...schema, properties: { ...schema.properties, ...unchecked } });
  const checks = optional.map((key) => ({
    key,
    check: createValidator({ type: 'object', properties: { [key]: schema.properties[key] } }),
  }));
  return (value) => [
    ...checkRest(value),
    ...checks.flatMap(({ key, check }) => (childAt(value, key) === undefined ? [] : check(value))),
  ];
}

/** Converts a JSON Pointer into a path, using the value to tell list indexes from map keys. */
function pathOf(root: Json, pointer: string): Path {
  let parent: Json | undefined = root;
  return pointer
    .split('/')
    .slice(1)
    .map((token) => {
      const step: PathStep = Array.isArray(parent)
        ? Number(token)
        : token.replaceAll('~1', '/').replaceAll('~0', '~');
      parent = childAt(parent, step);
      return step;
    });
}

/** Words an Ajv error for users. A schema with a `pattern` needs a `title` that completes "must be ...". */
function violationOf(error: ErrorObject, at: Path): Violation {
  const schema = error.parentSchema as {
    properties?: object;
    title?: string;
    enum?: string[];
    type?: string | string[];
  };
  const value = error.data as Json;
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = String(error.params.additionalProperty);
      return {
        at: [...at, key],
        message: `unknown key${didYouMean(key, Object.keys(schema.properties ?? {}))}`,
      };
    }
    case 'required':
      return { at, message: `the key "${String(error.params.missingProperty)}" is missing` };
    case 'enum':
      return {
        at,
        message: `${quote(value)} is not allowed${didYouMean(typeof value === 'string' ? value : '', schema.enum ?? [])}`,
      };
    case 'type':
      return { at, message: wrongTypeMessage([schema.type ?? []].flat(), value) };
    case 'pattern':
      return { at, message: `${quote(value)} must be ${schema.title ?? 'valid'}` };
    case 'minItems':
    case 'minLength':
      return { at, message: 'must not be empty' };
    default:
      return { at, message: error.message ?? 'is not valid' };
  }
}

/** Names the expected types, with a hint for two YAML mistakes: a key with no value, and an unquoted string. */
function wrongTypeMessage(types: string[], value: Json): string {
  const expected = `must be ${types.map((type) => TYPE_NAMES[type]).join(' or ')}`;
  if (value === null)
    return `${expected}, but is empty${types.includes('object') ? '; write {} for the defaults' : ''}`;
  const needsQuotes = types.includes('string') && typeof value !== 'object';
  return `${expected}, but reads as ${quote(value)}${needsQuotes ? '; put it in quotes' : ''}`;
}
