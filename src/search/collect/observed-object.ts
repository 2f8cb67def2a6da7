import { isMap, type JsonMap } from '../../base/json.js';
import { stringifyJson } from '../../base/json-text.js';
import { listAt, stringAt } from '../../base/paths.js';
import {
  MANAGED_FIELDS,
  LAST_APPLIED,
  keyOf,
  nameOf,
  namespaceOf,
  RESOURCE_VERSION,
} from '../../kubernetes/objects.js';
import { statusOf } from '../query/status.js';
import { tokensOf } from '../query/tokens.js';
import type { ObservedObject } from '../store/store.js';

/**
 * Converts an object to the form that the store takes. It omits `managedFields` and the last-applied-configuration
 * annotation, which duplicate the object and are read only by tools.
 */
export function observedObjectOf(object: JsonMap, namespaceUid: string | undefined): ObservedObject {
  const version = stringAt(object, RESOURCE_VERSION);
  return {
    // Some aggregated APIs set neither a UID nor a resourceVersion.
    uid: stringAt(object, ['metadata', 'uid']) || keyOf(object),
    version: `${stringAt(object, ['apiVersion'])} ${version || Date.now()}`,
    namespace: namespaceOf(object),
    namespaceUid,
    content() {
      const createdAt = Date.parse(stringAt(object, ['metadata', 'creationTimestamp'])) || 0;
      const managedFieldTimes = listAt(object, MANAGED_FIELDS).map(
        (entry) => Date.parse(stringAt(entry, ['time'])) || 0,
      );
      const kept = { ...object, metadata: stripMetadata(object) };
      return {
        name: nameOf(object).replaceAll('\0', '\ufffd'),
        status: statusOf(object),
        createdAt,
        changedAt: managedFieldTimes.reduce((latest, time) => Math.max(latest, time), createdAt),
        json: stringifyJson(kept),
        tokens: tokensOf(kept),
      };
    },
  };
}

function stripMetadata({ metadata }: JsonMap): JsonMap {
  const without = (map: JsonMap, name: string): JsonMap =>
    Object.fromEntries(Object.entries(map).filter(([key]) => key !== name));
  const kept = isMap(metadata) ? without(metadata, 'managedFields') : {};
  return isMap(kept.annotations) ? { ...kept, annotations: without(kept.annotations, LAST_APPLIED) } : kept;
}
