import type { JsonMap } from '../base/json.js';
import { kindName, nameOf, namespaceOf, typeOf } from '../kubernetes/objects.js';
import type { Write } from '../rules/rule.js';

/** The write that the API server would present for an object: a CREATE, or with `stored` an UPDATE. */
export function writeOf(object: JsonMap, stored?: JsonMap, defaultNamespace = ''): Write {
  const type = typeOf(object);
  // To admission, a Namespace is in itself.
  const namespace = kindName(type) === 'Namespace' ? nameOf(object) : namespaceOf(object) || defaultNamespace;
  // No storage key exists yet, so any rename is safe.
  return { ...type, namespace, submitted: object, stored, canRename: true, userGroups: [] };
}
