import { copyToLabels } from './copy-to-labels/copy-to-labels.js';
import { fillFromOwner } from './fill-from-owner/fill-from-owner.js';
import { normalizeName } from './normalize-name/normalize-name.js';
import type { RuleType } from './framework/rule-type.js';
import { requireFields } from './require/require.js';
import { rewriteImages } from './rewrite-images/rewrite-images.js';
import { selectClass } from './select-class/select-class.js';
import { setFields } from './set-fields/set-fields.js';
import { setOnce } from './set-once/set-once.js';

/** Every rule type, in the order in which they run. Each sees the result of those before it. */
export const RULE_TYPES: readonly RuleType[] = [
  fillFromOwner,
  normalizeName,
  rewriteImages,
  setFields,
  selectClass,
  copyToLabels,
  setOnce,
  requireFields,
];
