import type { JsonMap } from '../base/json.js';
import type { Path } from '../base/paths.js';
import { labelPath } from '../rules/framework/label-copy.js';
import { whyUnresolved } from '../rules/framework/unresolved-values.js';
import type { Verdict } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';
import type { Rule } from './rule.js';

/** What a rule that may or may not apply leaves open. */
export function possibleWrites({ writes, labels = [] }: Rule, { hasPlaceholders }: Write): Path[] {
  return hasPlaceholders ? [...writes, ...labels.map(labelPath)] : writes;
}

/** The verdict, unless it acts on a placeholder: then the rule is left to the webhook, with a warning. */
export function skipIfUnresolved(verdict: Verdict, rule: Rule, object: JsonMap, write: Write): Verdict {
  if (!write.hasPlaceholders || rule.ruleType.handlesPlaceholders) return verdict;
  if (!verdict.denial && !verdict.edits?.length && !verdict.warnings?.length) return verdict;
  const cause = whyUnresolved([...rule.reads, ...rule.writes], object, write);
  if (cause === undefined) return verdict;
  const reason = `skipped, since ${cause}`;
  return { reason, warnings: [reason], undecided: rule.writes };
}
