import type { JsonMap } from '../base/json.js';
import { applyEdits, type Edit, type PatchOperation } from '../base/patch.js';
import { listAt, stringAt, valueAt } from '../base/paths.js';
import { APP_NAME } from '../base/product.js';
import { tryParseJsonMap } from '../cluster/watch-events.js';
import { LAST_APPLIED, MANAGED_FIELDS, ANNOTATIONS } from '../kubernetes/objects.js';

const LAST_APPLIED_PATH = [...ANNOTATIONS, LAST_APPLIED];

/**
 * Returns the patch that makes other tools forget that they once applied a top-level field. An install with its rules
 * built in applied `webhooks` and `data`. The controller's install has neither, so applying it would delete them.
 */
export function takeOverPatch(object: JsonMap, field: string): PatchOperation[] {
  const edits = listAt(object, MANAGED_FIELDS).flatMap((entry, index): Edit[] => {
    const owned = ['fieldsV1', `f:${field}`];
    const isOthers = stringAt(entry, ['manager']) !== APP_NAME && valueAt(entry, owned) !== undefined;
    return isOthers ? [{ path: [...MANAGED_FIELDS, index, ...owned] }] : [];
  });
  const { [field]: applied, ...rest } = tryParseJsonMap(stringAt(object, LAST_APPLIED_PATH)) ?? {};
  if (applied !== undefined) edits.push({ path: LAST_APPLIED_PATH, value: `${JSON.stringify(rest)}\n` });
  const result = applyEdits(object, edits);
  return 'patch' in result ? result.patch : [];
}
