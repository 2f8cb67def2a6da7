import { isMap, getOwn, deepEqual, type Json } from '../../base/json.js';
import { formatPath, listAt, mapAt, stringAt, valueAt, type Path, type PathStep } from '../../base/paths.js';
import { quote, truncate, didYouMean } from '../../base/text.js';
import type { KindSchema } from './kind-schema.js';

/** Queries on a kind's schema. Each `why` function returns `undefined` if the schema accepts the path or value. */
export interface SchemaInspector {
  whyUnknownField: (path: Path) => string | undefined;
  /** Says why the API server would reject the type of this value, or of a value nested in it. */
  whyMistyped: (path: Path, value: Json) => string | undefined;
  /** Says why the API server would reject this value, or one nested in it, for not being in an `enum`. */
  whyNotInEnum: (path: Path, value: Json) => string | undefined;
  /** Returns the default that the API server applies at a path before any webhook sees the object, if there is one. */
  defaultAt: (path: Path) => Json | undefined;
}

const TYPE_NAMES: Record<string, string> = { object: 'a map', array: 'a list', integer: 'an integer' };

/** Creates an inspector for one kind's schema. */
export function schemaInspector({ root, resolve }: KindSchema): SchemaInspector {
  const schemaAt = (path: Path): Json | undefined =>
    path.reduce<Json | undefined>((schema, step) => resolve(childSchema(schema, step)), root);

  function whyUnknownField(path: Path): string | undefined {
    for (const [depth, step] of path.entries()) {
      const parent = schemaAt(path.slice(0, depth));
      if (childSchema(parent, step) === undefined)
        return preservesUnknownFields(parent)
          ? undefined
          : describeUnknownField(parent, path.slice(0, depth), step);
    }
    return undefined;
  }

  function whyMistyped(path: Path, value: Json): string | undefined {
    const [wanted, given] = [stringAt(schemaAt(path), ['type']), schemaTypeOf(value)];
    if (wanted === '' || value === null) return undefined;
    if (wanted !== given && !(wanted === 'number' && given === 'integer'))
      return `${formatPath(path)} is ${nameOfType(wanted)}, not ${nameOfType(given)}`;
    return childrenOf(value)
      .map(([step, child]) => whyMistyped([...path, step], child))
      .find(Boolean);
  }

  function whyNotInEnum(path: Path, value: Json): string | undefined {
    const choices = listAt(schemaAt(path), ['enum']);
    // Built-in kinds accept "" as unset, though their enums do not list it.
    if (value === null || value === '') return undefined;
    if (choices.length > 0 && !choices.some((choice) => deepEqual(choice, value)))
      return `${formatPath(path)} is one of ${truncate(choices.map(quote).join(', '), 300)}, not ${quote(value)}`;
    return childrenOf(value)
      .map(([step, child]) => whyNotInEnum([...path, step], child))
      .find(Boolean);
  }

  function defaultAt(path: Path): Json | undefined {
    const parent = schemaAt(path.slice(0, -1));
    const step = path.at(-1) ?? '';
    // Built-in schemas list a required field's zero value as its default, but it is not applied if the parent is
    // absent.
    const isRequired = listAt(parent, ['required']).some((key) => key === step);
    // Look only in `properties`: a default under `additionalProperties` or `items` never adds a key or an element.
    const value = valueAt(parent, ['properties', step, 'default']);
    return isRequired && !value ? undefined : value;
  }

  return { whyUnknownField, whyMistyped, whyNotInEnum, defaultAt };
}

function childrenOf(value: Json): [PathStep, Json][] {
  return Array.isArray(value) ? [...value.entries()] : Object.entries(isMap(value) ? value : {});
}

function schemaTypeOf(value: Json): string {
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : typeof value;
}

function nameOfType(type: string): string {
  return getOwn(TYPE_NAMES, type) ?? `a ${type}`;
}

function childSchema(schema: Json | undefined, step: PathStep): Json | undefined {
  if (typeof step !== 'string') return valueAt(schema, ['items']);
  const anyKey = valueAt(schema, ['additionalProperties']);
  return valueAt(schema, ['properties', step]) ?? (anyKey === false ? undefined : anyKey);
}

function preservesUnknownFields(schema: Json | undefined): boolean {
  return schema === true || valueAt(schema, ['x-kubernetes-preserve-unknown-fields']) === true;
}

function describeUnknownField(schema: Json | undefined, parent: Path, step: PathStep): string {
  const parentName = formatPath(parent) || 'the object';
  const type = stringAt(schema, ['type']);
  if (typeof step !== 'string') return `${parentName} is not a list`;
  if (type !== 'object') return `${parentName} is ${type === 'array' ? 'a list' : 'not a map'}`;
  const fields = Object.keys(mapAt(schema, ['properties'])).sort();
  return `${parentName} has no field ${formatPath([step])}${didYouMean(step, fields)}`;
}
