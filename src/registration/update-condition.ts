import { elementNamePaths } from '../base/elements.js';
import type { Path } from '../base/paths.js';
import type { Rule } from '../engine/rule.js';
import { namespacesOf, ownLabelRequirements, scopeReads } from '../engine/scope.js';
import { choose, type CelTest } from '../cel/writer.js';
import { anyTest, type ScopedTest } from '../cel/tables.js';
import { changes, changesLabelUnder, changesSetValue, meetsSelector } from '../cel/tests.js';
import { ALL_NAMESPACES, type NamespaceSet } from '../kubernetes/namespace-set.js';
import { LABELS, type GroupKind } from '../kubernetes/objects.js';
import type { Requirement } from '../kubernetes/selectors.js';
import { IS_CREATE } from '../rules/framework/cel-facts.js';
import { isListCopy } from '../rules/framework/label-copy.js';

/**
 * CEL that holds for a create, and for an update that changes what any of the rules reads or writes. Where the
 * exact one would pass a limit of CEL's, it is a shorter one that holds more often.
 */
export function concernsRules(
  rules: readonly Rule[],
  kind: GroupKind,
): { expression: string; isExact: boolean } {
  const exact = anyTest(
    rules.flatMap((rule) =>
      scoped(exactTests(rule, kind), namespacesOf(rule), ownLabelRequirements(rule, kind)),
    ),
  );
  const onUpdate =
    exact ??
    anyTest(rules.flatMap((rule) => scoped(broadTests(rule, kind), namespacesOf(rule)))) ??
    anyTest(rules.flatMap((rule) => scoped(broadTests(rule, kind), ALL_NAMESPACES))) ??
    'true';
  return { expression: choose(IS_CREATE, 'true', onUpdate), isExact: exact !== undefined };
}

function scoped(tests: CelTest[], namespaces: NamespaceSet, requirements: Requirement[] = []): ScopedTest[] {
  const selector = meetsSelector(requirements);
  return tests
    .flatMap((test) => (test.fallback ? [test, test.fallback] : [test]))
    .map((test) => ({ namespaces, selector, test }));
}

function exactTests(rule: Rule, kind: GroupKind): CelTest[] {
  const { trigger, labels = [] } = rule;
  if (trigger.update === 'never') return [];
  const paths = [...rule.reads, ...rule.writes];
  return [
    ...(trigger.updateTests ?? paths.map(trigger.update === 'anyChange' ? changes : changesSetValue)),
    ...[...(trigger.pairsElements ? paths.flatMap(elementNamePaths) : []), ...scopeReads(rule, kind)].map(
      changes,
    ),
    ...labels.map((copy) =>
      isListCopy(copy) ? changesLabelUnder(copy.label) : changes([...LABELS, copy.label]),
    ),
  ];
}

/** Watches all of `spec` for a field in it, and heeds no `objectSelector`. Finalizers still come and go unseen. */
function broadTests(rule: Rule, kind: GroupKind): CelTest[] {
  const { trigger, reads, writes, labels = [] } = rule;
  const section = (path: Path): Path => path.slice(0, path[0] === 'metadata' ? 2 : 1);
  const paths = [...reads, ...writes, ...scopeReads(rule, kind), ...(labels.length > 0 ? [LABELS] : [])];
  return trigger.update === 'never' ? [] : paths.map(section).map(changes);
}
