import type { JsonMap } from '../base/json.js';
import type { Path } from '../base/paths.js';
import { labelPath } from '../rules/framework/label-copy.js';
import { whyUnresolved } from '../rules/framework/unresolved-values.js';
import type { Verdict } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';
import type { Rule } from './rule.js';

// Offline, a manifest may hold `${VAR}` placeholders that are substituted before the webhook sees it. These helpers
// keep rules from acting on values that are not final.

/** Returns the paths to mark as undecided when it is not known whether a rule applies. */
export function possibleWrites({ writes, labels = [] }: Rule): Path[] {
  return [...writes, ...labels.map(labelPath)];
}

/**
 * Returns the verdict unchanged, unless it depends on an unresolved placeholder. In that case the rule is skipped with
 * a warning, and the webhook applies it later.
 */
export function skipIfUnresolved(verdict: Verdict, rule: Rule, object: JsonMap, write: Write): Verdict {
  if (!write.hasPlaceholders || rule.ruleType.handlesPlaceholders) return verdict;
  if (!verdict.denial && !verdict.edits?.length && !verdict.warnings?.length) return verdict;
  const cause = whyUnresolved([...rule.reads, ...rule.writes], object, write);
  if (cause === undefined) return verdict;
  const reason = `skipped, since ${cause}`;
  return { reason, warnings: [reason], undecided: rule.writes };
}
