import type { JsonMap } from '../../base/json.js';
import type { PatchOperation } from '../../base/patch.js';
import { listAt, stringAt } from '../../base/paths.js';
import { APP_NAME } from '../../base/product.js';
import { MANAGED_FIELDS } from '../../kubernetes/objects.js';

/**
 * Returns the patch that removes kube-usher's entries from `managedFields`, or an empty patch if there are none.
 * Patching a field makes us its field manager, so a later server-side apply that changes it would conflict with us.
 * Fields that a webhook writes have no manager, and a backfill should leave the same result.
 */
export function releaseOwnershipPatch(object: JsonMap): PatchOperation[] {
  const entries = listAt(object, MANAGED_FIELDS);
  const others = entries.filter((entry) => stringAt(entry, ['manager']) !== APP_NAME);
  if (others.length === entries.length) return [];
  // The API server treats `[]` as no change to `managedFields`, and `[{}]` as clearing it.
  return [{ op: 'replace', path: '/metadata/managedFields', value: others.length > 0 ? others : [{}] }];
}
