import type { JsonMap } from '../base/json.js';
import { namespaceInAdmission } from '../engine/scope.js';
import { groupVersionKindOf } from '../kubernetes/objects.js';
import type { Write } from '../rules/framework/write.js';

/** Builds the `Write` that admission would see for an object: a CREATE, or an UPDATE if `stored` is given. */
export function writeOf(object: JsonMap, stored?: JsonMap, defaultNamespace = ''): Write {
  const namespace = namespaceInAdmission(object, defaultNamespace);
  // There is no API request whose storage key a new name could contradict, so any rename is safe.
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
