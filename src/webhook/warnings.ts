import { escapeControlChars, truncate } from '../base/text.js';
import type { RuleResult } from '../engine/apply-rule.js';

const MAX_WARNINGS = 20;
/** Once a request's warnings exceed 4,096 characters, the API server cuts each to 256 and drops any still over. */
const MAX_TOTAL_LENGTH = 4096;
const TRUNCATED_LENGTH = 256;

/**
 * Returns a response's warnings, each prefixed with its rule's name. If they do not all fit, every rule gets an equal
 * share, and a last warning says how many were dropped from each rule.
 */
export function responseWarnings(ruleResults: readonly RuleResult[]): string[] {
  // Deduplicate by rule: a rule may have several results, and the API server shows a repeated warning only once.
  const byRule = new Map<string, Set<string>>();
  for (const { rule, warnings } of ruleResults)
    for (const text of warnings)
      byRule.set(rule.name, (byRule.get(rule.name) ?? new Set<string>()).add(text));
  const rules = [...byRule].map(([name, texts]) => ({ name, texts: [...texts] }));

  const all = allocateWarnings(rules, MAX_WARNINGS, MAX_TOTAL_LENGTH);
  if (all.every(({ dropped }) => dropped === 0)) return all.flatMap(({ kept }) => kept);

  const allocations = allocateWarnings(rules, MAX_WARNINGS - 1, MAX_TOTAL_LENGTH - TRUNCATED_LENGTH);
  const total = allocations.reduce((sum, { dropped }) => sum + dropped, 0);
  const counts = allocations
    .filter(({ dropped }) => dropped > 0)
    .map(({ name, dropped }) => `${dropped} of ${name}`);
  const summary = `${total} more ${total === 1 ? 'warning was' : 'warnings were'} dropped: ${counts.join(', ')}`;
  return [...allocations.flatMap(({ kept }) => kept), truncate(summary, TRUNCATED_LENGTH - '...'.length)];
}

/** Picks warnings round-robin across the rules, until the next one would exceed a limit. */
function allocateWarnings(
  rules: readonly { name: string; texts: string[] }[],
  maxCount: number,
  maxLength: number,
): { name: string; kept: string[]; dropped: number }[] {
  const allocations = rules.map(({ name, texts }) => ({
    name,
    texts,
    kept: [] as string[],
    dropped: texts.length,
  }));
  let [count, length] = [0, 0];
  while (allocations.some(({ dropped }) => dropped > 0)) {
    for (const rule of allocations.filter(({ dropped }) => dropped > 0)) {
      const warning = escapeControlChars(`${rule.name}: ${rule.texts[rule.kept.length] ?? ''}`);
      length += Math.min(warning.length, TRUNCATED_LENGTH);
      if (++count > maxCount || length > maxLength) return allocations;
      rule.kept.push(warning);
      rule.dropped--;
    }
  }
  return allocations;
}
