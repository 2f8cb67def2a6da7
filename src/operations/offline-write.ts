import type { JsonMap } from '../base/json.js';
import { namespaceInAdmission } from '../engine/scope.js';
import { builtInResourceOf } from '../kubernetes/built-in-resources.js';
import { groupVersionKindOf } from '../kubernetes/objects.js';
import type { Write } from '../rules/framework/write.js';

/**
 * Builds the `Write` that admission would see for an object: a CREATE, or an UPDATE if `stored` is given. An object of a
 * built-in cluster-scoped kind has no namespace, even if its manifest names one. Any other is in `defaultNamespace` if it
 * names none.
 */
export function writeOf(object: JsonMap, stored?: JsonMap, defaultNamespace = ''): Write {
  const type = groupVersionKindOf(object);
  const isClusterScoped = type.kind !== 'Namespace' && builtInResourceOf(type)?.namespaced === false;
  const namespace = isClusterScoped ? '' : namespaceInAdmission(object, defaultNamespace);
  // There is no API request whose storage key a new name could contradict, so any rename is safe.
  return {
    ...type,
    namespace,
    isNamespaceAssumed: namespace !== '' && namespaceInAdmission(object) === '',
    submitted: object,
    stored,
    canRename: true,
    user: '',
    userGroups: [],
    findNamespace: () => Promise.resolve(undefined),
  };
}
