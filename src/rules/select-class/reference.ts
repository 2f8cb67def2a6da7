import { isMap, type Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { groupVersionKindOf, type GroupKind } from '../../kubernetes/objects.js';
import type { CachedObject } from '../framework/lookups.js';

/** A claim's reference to its class. An omitted group or kind matches any; an omitted namespace means the claim's. */
export interface Reference {
  /** The class's name, or "" if the reference holds no valid name. No class matches "". */
  name: string;
  group?: string;
  kind?: string;
  namespace?: string;
}

/** Parses a class name or an object reference. The version and `uid` are ignored, as they do not select the class. */
export function readReference(value: Json | undefined): Reference {
  if (!isMap(value)) return { name: typeof value === 'string' ? value : '' };
  const part = (key: string): string | undefined => stringAt(value, [key]) || undefined;
  return {
    name: part('name') ?? '',
    group: part('apiVersion') === undefined ? part('apiGroup') : groupVersionKindOf(value).group,
    kind: part('kind'),
    namespace: part('namespace'),
  };
}

/** Checks whether a controller could resolve a reference to `item`, a class that has the referenced name. */
export function mayReferTo(
  reference: Reference,
  item: CachedObject,
  { group }: GroupKind,
  namespace: string,
): boolean {
  return (
    (reference.group ?? group) === group &&
    (reference.kind ?? item.kind) === item.kind &&
    (item.namespace === '' || item.namespace === (reference.namespace ?? namespace))
  );
}
