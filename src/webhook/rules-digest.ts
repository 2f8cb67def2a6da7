import { isMap, type Json } from '../base/json.js';
import { stringifyJson } from '../base/json-text.js';
import type { RuleSet } from '../engine/rule-set.js';
import { hexDigest } from '../kubernetes/names.js';

/** The route at which the server answers `{"digest": ...}`, so that `check --cluster` can tell which rules it runs. */
export const RULES_DIGEST_PATH = '/rules-digest';

/** Anyone who can reach the server may ask for the digest, so it is computed only once. */
const digests = new WeakMap<RuleSet, string>();

/**
 * Returns the SHA-256 of the rules as written, in the order in which they run. Comments, key order and the split into
 * files do not affect it. The CLI and the server may be different releases, so the algorithm must not change.
 */
export function rulesDigest(ruleSet: RuleSet): string {
  const digest =
    digests.get(ruleSet) ??
    hexDigest('sha256', stringifyJson(ruleSet.declared.map(({ source }) => withSortedKeys(source))));
  digests.set(ruleSet, digest);
  return digest;
}

function withSortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1));
  return Object.fromEntries(entries.map(([key, child]) => [key, withSortedKeys(child)]));
}
