import { createHash } from 'node:crypto';
import { applyPatch } from 'rfc6902';
import { expect } from 'vitest';
import { loadRules, review, staticLookups } from '../../src/index.js';
import { reviewOf, rulesText } from './kinds.js';

export const sha = (text, length, algorithm = 'sha256') =>
  createHash(algorithm).update(text).digest('hex').slice(0, length);

export const rules = (...entries) => loadRules([{ name: 'rules.yaml', text: rulesText(...entries) }]);

export const patchOf = (response) =>
  response.patch ? JSON.parse(Buffer.from(response.patch, 'base64').toString()) : [];

/** Applies a response's patch with an independent RFC 6902 library. */
export function patched(object, response) {
  // The library skips keys such as __proto__, so every key travels under a harmless prefix.
  const rekey = (value, rename) => {
    if (Array.isArray(value)) return value.map((item) => rekey(item, rename));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), rekey(item, rename)]));
  };
  const guard = (key) => (/^\d+$/.test(key) ? key : `k${key}`);
  const target = rekey(object, guard);
  const patch = patchOf(response).map(({ op, path, value }) => ({
    op,
    path: path.replace(/(?<=\/)[^/]*/g, guard),
    value: rekey(value, guard),
  }));
  expect(applyPatch(target, patch).filter(Boolean)).toEqual([]);
  return rekey(target, (key) => key.replace(/^k/, ''));
}

/** Runs both admission phases through the public `review`. Returns the response, with the patched `object`. */
export async function admit(ruleSet, object, { old, objects, request } = {}) {
  const lookups = objects && staticLookups(ruleSet, objects);
  const { response } = await review(ruleSet, JSON.stringify(reviewOf(object, old, request)), { lookups });
  return { warnings: [], ...response, object: patched(object, response) };
}
