import type { JsonMap } from '../../base/json.js';
import type { PatchOperation } from '../../base/patch.js';
import { listAt, stringAt } from '../../base/paths.js';
import { APP_NAME } from '../../base/product.js';

/**
 * The patch that takes our entries out of `managedFields`, if there are any. Whoever patches a field owns it,
 * and a server-side apply that changes the field would conflict with us. What a webhook writes has no owner.
 */
export function releaseOwnershipPatch(object: JsonMap): PatchOperation[] {
  const entries = listAt(object, ['metadata', 'managedFields']);
  const others = entries.filter((entry) => stringAt(entry, ['manager']) !== APP_NAME);
  if (others.length === entries.length) return [];
  // The API server takes an empty list for no change, and a list of one empty entry for none.
  return [{ op: 'replace', path: '/metadata/managedFields', value: others.length > 0 ? others : [{}] }];
}
