import { EVERY, formatPath, isFanOut, pathCovers, pathsOverlap, type Path } from '../base/paths.js';
import { shorten } from '../base/text.js';
import type { Step } from '../engine/carry-out.js';
import type { Rule } from '../engine/compile-rule.js';
import { labelCovers } from '../kubernetes/labels.js';
import { labelKeyAt, LABELS } from '../kubernetes/objects.js';
import { isListCopy } from '../rules/label-copy.js';

const MAX_PATHS = 20;
const MAX_PATH_LENGTH = 253;

/** Gives the text that stands for an edit's path in the log. */
type PathNamer = (path: Path) => string | undefined;

const namers = new WeakMap<Rule, PathNamer>();

/**
 * The paths that enforced rules changed, each once, and "..." for any past the first 20. An edit's own path can
 * hold a value, as the key of a `[*]` label does, so all the text comes from what the rule declares.
 */
export function loggedPaths(steps: readonly Step[]): string[] {
  const texts = new Set<string>();
  for (const { rule, outcome, edits } of steps) {
    if (outcome !== 'patched') continue;
    const namer = namers.get(rule) ?? namerFor(rule);
    for (const { path } of edits) {
      const text = namer(path);
      if (text === undefined || texts.has(text)) continue;
      if (texts.size === MAX_PATHS) return [...texts, '...'];
      texts.add(text);
    }
  }
  return [...texts];
}

/** Formats a rule's paths once, so that a review only looks them up. */
function namerFor(rule: Rule): PathNamer {
  const textOf = (path: Path): string => shorten(formatPath(path), MAX_PATH_LENGTH);
  const labels = (rule.labels ?? []).map((copy) => ({
    key: copy.label,
    text: textOf([...LABELS, isListCopy(copy) ? `${copy.label}*` : copy.label]),
  }));
  const writes = rule.writes.map((declared) => {
    // An edit has an index, which does not tell one `[name=x]` from another.
    const path = declared.map((step) => (isFanOut(step) ? EVERY : step));
    return { path, text: textOf(path) };
  });
  // The longest first, so that a field is not logged as the map around it, which the rule writes too.
  writes.sort((left, right) => right.path.length - left.path.length);
  const namer: PathNamer = (path) => {
    const edited = labelKeyAt(path);
    return (
      labels.find(({ key }) => edited !== undefined && labelCovers(key, edited)) ??
      writes.find((write) => pathCovers(write.path, path)) ??
      writes.find((write) => pathsOverlap(write.path, path))
    )?.text;
  };
  namers.set(rule, namer);
  return namer;
}
