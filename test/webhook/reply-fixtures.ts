import { builtIn } from '../support/kinds.js';

/** Rules that each draw this many warnings, by overwriting as many keys. */
export function warningRules(counts, padding = '') {
  const keysOf = (count, rule) => Array.from({ length: count }, (_, index) => `r${rule}k${index}${padding}`);
  const keys = counts.map(keysOf);
  const entries = keys.map((own) => ({
    match: [builtIn.configMaps],
    setFields: { fields: own.map((key) => ({ field: `data.${key}`, value: 'new', overwrite: true })) },
  }));
  const data = Object.fromEntries(keys.flat().map((key) => [key, 'old']));
  return { entries, object: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data } };
}

export const countsIn = (warnings, rules) =>
  Array.from(
    { length: rules },
    (_, rule) => warnings.filter((text) => text.startsWith(`rule-${rule}: `)).length,
  );
