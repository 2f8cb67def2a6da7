import { isMap, type Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { groupVersionKindOf, type GroupKind } from '../../kubernetes/objects.js';
import type { Summary } from '../framework/lookups.js';

/** What a claim says of its class. A part that it leaves out can be anything. */
export interface Reference {
  /** "" when what stands there is no name, which no class has. */
  name: string;
  group?: string;
  kind?: string;
  namespace?: string;
}

/** Reads a name, or a map that holds one. A version and a uid do not change which class is fetched. */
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

/** Whether a controller could take a reference, in a claim in `namespace`, for a class of that name. */
export function mayReferTo(
  reference: Reference,
  item: Summary,
  { group }: GroupKind,
  namespace: string,
): boolean {
  return (
    (reference.group ?? group) === group &&
    (reference.kind ?? item.kind) === item.kind &&
    (item.namespace === '' || item.namespace === (reference.namespace ?? namespace))
  );
}
