import type { JsonMap } from '../base/json.js';
import { namespaceInAdmission } from '../engine/scope.js';
import { groupVersionKindOf } from '../kubernetes/objects.js';
import type { Write } from '../rules/framework/write.js';

/** The write that the API server would present for an object: a CREATE, or with `stored` an UPDATE. */
export function writeOf(object: JsonMap, stored?: JsonMap, defaultNamespace = ''): Write {
  const namespace = namespaceInAdmission(object, defaultNamespace);
  // No storage key exists yet, so any rename is safe.
  return {
    ...groupVersionKindOf(object),
    namespace,
    submitted: object,
    stored,
    canRename: true,
    user: '',
    userGroups: [],
    findNamespace: () => Promise.resolve(undefined),
  };
}
