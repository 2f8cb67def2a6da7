import type { Path } from '../../base/paths.js';
import type { Rule } from '../../engine/compile-rule.js';
import { namespacesOf } from '../../engine/scope.js';
import { ALWAYS, type CelTest } from '../../kubernetes/cel.js';
import { changes, changesLabelUnder, changesSetValue } from '../../kubernetes/cel-tests.js';
import { EVERYWHERE, type NamespaceSet } from '../../kubernetes/namespace-set.js';
import { LABELS } from '../../kubernetes/objects.js';
import { isListCopy } from '../../rules/label-copy.js';
import { conditionFor, type Reason } from './condition-tables.js';

type Tests = Record<Reason['operation'], CelTest[]>;

/**
 * One CEL expression that holds whenever any of the rules may have work to do. Where the exact one would pass
 * a limit of CEL's, it is a shorter one that holds more often.
 */
export function callCondition(rules: readonly Rule[]): string {
  return (
    exactCondition(rules) ??
    conditionFor(rules.flatMap((rule) => reasonsOf(broadTests(rule), namespacesOf(rule)))) ??
    conditionFor(rules.flatMap((rule) => reasonsOf(broadTests(rule), EVERYWHERE))) ??
    'true'
  );
}

/** The condition that watches only the rules' own paths, if it is within CEL's limits. */
export function exactCondition(rules: readonly Rule[]): string | undefined {
  return conditionFor(rules.flatMap((rule) => reasonsOf(exactTests(rule), namespacesOf(rule))));
}

function reasonsOf(tests: Tests, namespaces: NamespaceSet): Reason[] {
  return (['CREATE', 'UPDATE'] as const).flatMap((operation) =>
    tests[operation].map((test) => ({ operation, namespaces, test })),
  );
}

function exactTests({ trigger, reads, writes, labels = [] }: Rule): Tests {
  const onLabels = labels.map((copy) =>
    isListCopy(copy) ? changesLabelUnder(copy.label) : changes([...LABELS, copy.label]),
  );
  const onPaths = [...reads, ...writes].map(trigger.update === 'anyChange' ? changes : changesSetValue);
  return {
    CREATE: trigger.create === true ? [ALWAYS] : trigger.create || [],
    UPDATE: trigger.update === 'never' ? [] : [...onPaths, ...onLabels],
  };
}

/** Watches all of `spec` for a field in it. Finalizers still come and go unseen. */
function broadTests({ trigger, reads, writes, labels = [] }: Rule): Tests {
  const section = (path: Path): Path => path.slice(0, path[0] === 'metadata' ? 2 : 1);
  const paths = [...reads, ...writes, ...(labels.length > 0 ? [LABELS] : [])];
  return {
    CREATE: trigger.create === false ? [] : [ALWAYS],
    UPDATE: trigger.update === 'never' ? [] : paths.map(section).map(changes),
  };
}
