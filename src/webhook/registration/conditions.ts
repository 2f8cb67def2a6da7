import { namesAlong } from '../../base/elements.js';
import type { Path } from '../../base/paths.js';
import type { Rule } from '../../engine/compile-rule.js';
import { namespacesOf, ownLabelRequirements, scopeReads } from '../../engine/scope.js';
import { ALWAYS, type CelTest } from '../../kubernetes/cel.js';
import { changes, changesLabelUnder, changesSetValue, meetsSelector } from '../../kubernetes/cel-tests.js';
import { EVERYWHERE, type NamespaceSet } from '../../kubernetes/namespace-set.js';
import { LABELS, resourceName, type GroupKind, type Resource } from '../../kubernetes/objects.js';
import type { Requirement } from '../../kubernetes/selectors.js';
import { isListCopy } from '../../rules/label-copy.js';
import { conditionFor, type Reason } from './condition-tables.js';

/** When the API server calls. `warning` says if that is more often than the rules need. */
export interface CallCondition {
  expression: string;
  warning?: string;
}

type Tests = Record<Reason['operation'], CelTest[]>;

/**
 * One CEL expression that holds whenever any of the rules may have work to do. Where the exact one would pass
 * a limit of CEL's, it is a shorter one that holds more often.
 */
export function callCondition(rules: readonly Rule[], kind: Resource): CallCondition {
  const exact = exactCondition(rules, kind);
  if (exact !== undefined) return { expression: exact };
  return {
    expression:
      conditionFor(rules.flatMap((rule) => reasonsOf(broadTests(rule, kind), namespacesOf(rule)))) ??
      conditionFor(rules.flatMap((rule) => reasonsOf(broadTests(rule, kind), EVERYWHERE))) ??
      'true',
    warning: `the rules for ${resourceName(kind)} do not fit one call condition, so any change beside their fields calls the webhook too`,
  };
}

/** The condition that watches only the rules' own paths, if it is within CEL's limits. */
function exactCondition(rules: readonly Rule[], kind: GroupKind): string | undefined {
  return conditionFor(
    rules.flatMap((rule) =>
      reasonsOf(exactTests(rule, kind), namespacesOf(rule), ownLabelRequirements(rule, kind)),
    ),
  );
}

function reasonsOf(tests: Tests, namespaces: NamespaceSet, requirements: Requirement[] = []): Reason[] {
  const selector = requirements.length > 0 ? meetsSelector(requirements) : undefined;
  return (['CREATE', 'UPDATE'] as const).flatMap((operation) =>
    tests[operation]
      .flatMap((test) => (test.fallback ? [test, test.fallback] : [test]))
      .map((test) => ({ operation, namespaces, selector, test })),
  );
}

function exactTests(rule: Rule, kind: GroupKind): Tests {
  const { trigger, labels = [] } = rule;
  const paths = [...rule.reads, ...rule.writes];
  const onUpdate = [
    ...(trigger.updateTests ?? paths.map(trigger.update === 'anyChange' ? changes : changesSetValue)),
    ...[...(trigger.pairsElements ? paths.flatMap(namesAlong) : []), ...scopeReads(rule, kind)].map(changes),
    ...labels.map((copy) =>
      isListCopy(copy) ? changesLabelUnder(copy.label) : changes([...LABELS, copy.label]),
    ),
  ];
  const onCreate = trigger.create === true ? [ALWAYS] : trigger.create || [];
  return { CREATE: onCreate, UPDATE: trigger.update === 'never' ? [] : onUpdate };
}

/** Watches all of `spec` for a field in it, and heeds no `objectSelector`. Finalizers still come and go unseen. */
function broadTests(rule: Rule, kind: GroupKind): Tests {
  const { trigger, reads, writes, labels = [] } = rule;
  const section = (path: Path): Path => path.slice(0, path[0] === 'metadata' ? 2 : 1);
  const paths = [...reads, ...writes, ...scopeReads(rule, kind), ...(labels.length > 0 ? [LABELS] : [])];
  return {
    CREATE: trigger.create === false ? [] : [ALWAYS],
    UPDATE: trigger.update === 'never' ? [] : paths.map(section).map(changes),
  };
}
