import { getOwn, type JsonMap } from '../base/json.js';
import table from './tables/types.json' with { type: 'json' };

// The fields of every built-in kind. The table is large, so import this module only when it is needed.
//
// A type is written as `string`, `integer`, `number` or `boolean`; as `any` for a field that takes several, such as a
// quantity; as `[]T` for a list and `{}T` for a map with any keys; or as the name of a struct in the table.

const STRUCTS: Record<string, Record<string, string>> = table;

/** Returns the OpenAPI schema of a type, one level deep: its subschemas are names of types, to pass here in turn. */
export function schemaOfType(type: string): JsonMap {
  if (type === 'any') return { 'x-kubernetes-preserve-unknown-fields': true };
  if (type.startsWith('[]')) return { type: 'array', items: type.slice(2) };
  if (type.startsWith('{}')) return { type: 'object', additionalProperties: type.slice(2) };
  const properties = getOwn(STRUCTS, type);
  return properties ? { type: 'object', properties } : { type };
}
