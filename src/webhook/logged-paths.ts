import {
  EVERY_ELEMENT,
  formatPath,
  isEveryOrFilter,
  pathCovers,
  pathsOverlap,
  type Path,
} from '../base/paths.js';
import { truncate } from '../base/text.js';
import type { RuleResult } from '../engine/apply-rule.js';
import type { Rule } from '../engine/rule.js';
import { matchesKeyOrPrefix } from '../kubernetes/labels.js';
import { labelKeyAt, LABELS } from '../kubernetes/objects.js';
import { isListCopy } from '../rules/framework/label-copy.js';

const MAX_PATHS = 20;
const MAX_PATH_LENGTH = 253;

/** Returns the text to log for an edit's path, or `undefined` if it matches nothing that the rule declares. */
type PathFormatter = (path: Path) => string | undefined;

const formatters = new WeakMap<Rule, PathFormatter>();

/**
 * Returns the distinct paths that enforced rules changed, with "..." for any after the first 20. An edit's own path can
 * contain a value from the object, as the key of a `[*]` label does, so only the rule's declared paths are logged.
 */
export function loggedPaths(ruleResults: readonly RuleResult[]): string[] {
  const texts = new Set<string>();
  for (const { rule, outcome, edits } of ruleResults) {
    if (outcome !== 'patched') continue;
    const formatter = formatters.get(rule) ?? formatterFor(rule);
    for (const { path } of edits) {
      const text = formatter(path);
      if (text === undefined || texts.has(text)) continue;
      if (texts.size === MAX_PATHS) return [...texts, '...'];
      texts.add(text);
    }
  }
  return [...texts];
}

/** Formats a rule's paths once, so that a review only looks them up. */
function formatterFor(rule: Rule): PathFormatter {
  const textOf = (path: Path): string => truncate(formatPath(path), MAX_PATH_LENGTH);
  const labels = (rule.labels ?? []).map((copy) => ({
    key: copy.label,
    text: textOf([...LABELS, isListCopy(copy) ? `${copy.label}*` : copy.label]),
  }));
  const writes = rule.writes.map((declared) => {
    // An edit's path has a list index, which does not show which `[name=x]` filter matched, so log `[*]`.
    const path = declared.map((step) => (isEveryOrFilter(step) ? EVERY_ELEMENT : step));
    return { path, text: textOf(path) };
  });
  // Longest path first, so that a field is not logged as its parent map when the rule writes both.
  writes.sort((left, right) => right.path.length - left.path.length);
  const formatter: PathFormatter = (path) => {
    const edited = labelKeyAt(path);
    return (
      labels.find(({ key }) => edited !== undefined && matchesKeyOrPrefix(key, edited)) ??
      writes.find((write) => pathCovers(write.path, path)) ??
      writes.find((write) => pathsOverlap(write.path, path))
    )?.text;
  };
  formatters.set(rule, formatter);
  return formatter;
}
