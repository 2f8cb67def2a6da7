import type { Rule } from '../engine/compile-rule.js';
import { allOf, anyOf, celAnyPath, celLabelsChanged, celList } from '../kubernetes/cel.js';
import { LABELS } from '../kubernetes/objects.js';
import type { Path } from '../kubernetes/paths.js';
import { isListCopy } from '../rules/label-copy.js';

/** `request.namespace` is an error when it is empty. */
const NAMESPACE = '(has(request.namespace) ? request.namespace : "")';

/** One CEL expression that holds whenever any of the rules may have work to do. */
export function callCondition(rules: readonly Rule[]): string {
  // Rules with the same namespaces share their tables of paths.
  const byScope = new Map<string, Rule[]>();
  for (const rule of rules) byScope.set(scopeOf(rule), [...(byScope.get(scopeOf(rule)) ?? []), rule]);
  return anyOf(
    [...byScope].map(([scope, scoped]) =>
      allOf([scope, `(request.operation=="CREATE" ? ${onCreate(scoped)} : ${onUpdate(scoped)})`]),
    ),
  );
}

function scopeOf({ namespaces, excludeNamespaces }: Rule): string {
  return allOf([
    namespaces ? `${NAMESPACE} in ${celList(namespaces)}` : 'true',
    excludeNamespaces.length > 0 ? `!(${NAMESPACE} in ${celList(excludeNamespaces)})` : 'true',
  ]);
}

function onCreate(rules: Rule[]): string {
  const terms = rules.map(({ trigger }) => String(trigger.create));
  return terms.includes('true') ? 'true' : anyOf(terms);
}

function onUpdate(rules: Rule[]): string {
  const onAnyChange = rules.filter(({ trigger }) => trigger.update === 'anyChange');
  const onSetValueChange = rules.filter(({ trigger }) => trigger.update === 'setValueChange');
  return anyOf([
    celAnyPath(onAnyChange.flatMap(pathsOf), (value, oldValue) => `${value} != ${oldValue}`),
    celAnyPath(
      onSetValueChange.flatMap(pathsOf),
      (value, oldValue) => `[${oldValue}].exists(v, v!=null && v!="" && v!=${value})`,
    ),
    celLabelsChanged(rules.flatMap(({ labels = [] }) => labels.filter(isListCopy).map(({ label }) => label))),
  ]);
}

function pathsOf({ reads, writes, labels = [] }: Rule): Path[] {
  return [
    ...reads,
    ...writes,
    ...labels.filter((copy) => !isListCopy(copy)).map(({ label }) => [...LABELS, label]),
  ];
}
