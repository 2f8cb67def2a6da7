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

/** Gives the text that stands for an edit's path in the log. */
type PathFormatter = (path: Path) => string | undefined;

const formatters = new WeakMap<Rule, PathFormatter>();

/**
 * The paths that enforced rules changed, each once, and "..." for any past the first 20. An edit's own path can
 * hold a value, as the key of a `[*]` label does, so all the text comes from what the rule declares.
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
    // An edit has an index, which does not tell one `[name=x]` from another.
    const path = declared.map((step) => (isEveryOrFilter(step) ? EVERY_ELEMENT : step));
    return { path, text: textOf(path) };
  });
  // The longest first, so that a field is not logged as the map around it, which the rule writes too.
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
