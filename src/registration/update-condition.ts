import { elementNamePaths } from '../base/elements.js';
import { isEveryOrFilter, type Path } from '../base/paths.js';
import { changesAny } from '../cel/changes.js';
import { all, any, TRUE, type Expr } from '../cel/expression.js';
import { ifFits, orTooLarge, withLargestLimit } from '../cel/limits.js';
import { anyInTables } from '../cel/tables.js';
import type { Rule } from '../engine/rule.js';
import { scopeReads } from '../engine/scope.js';
import { MAX_LABEL_KEY_LENGTH, MAX_LABEL_LENGTH } from '../kubernetes/labels.js';
import { LABELS, type Resource } from '../kubernetes/objects.js';
import type { CelContext } from '../rules/framework/cel-context.js';
import { isListCopy } from '../rules/framework/label-copy.js';
import { contextFor } from './cel-context.js';
import { anyRule, selects, selectsNamespace } from './rule-scopes.js';

/**
 * Returns a test that holds for a create, and for an update that changes what any of the rules reads or writes. Where
 * the exact one would pass a limit of CEL's, it is a shorter one that holds more often. Only a policy's variables can
 * use one that `readsNamespace`.
 */
export function concernsRules(
  rules: readonly Rule[],
  kind: Resource,
  readsNamespace = false,
): { test: Expr; isExact: boolean } {
  const watching = rules.filter(({ trigger }) => trigger.update !== 'never');
  const attempt = (onUpdate: (cel: CelContext) => Expr): Expr | undefined =>
    withLargestLimit((limit) => {
      const cel = contextFor(kind, rules, limit);
      return ifFits(any(cel.isCreate, onUpdate(cel)));
    });
  function byRule(cel: CelContext, isExact: boolean): Expr {
    const terms = watching.flatMap((rule) => {
      const isSelected = all(
        readsNamespace && selectsNamespace(rule, cel),
        isExact && selects(rule, cel, cel.object, cel.stored),
      );
      const tests = isExact
        ? [exactTest(rule, cel), changesAny(scopeReads(rule, kind), cel)]
        : [broadTest([rule], cel)];
      return tests.map((test) => ({ rule, isSelected, test }));
    });
    return anyRule(terms, cel);
  }
  const exact = attempt((cel) => byRule(cel, true));
  const test =
    exact ?? attempt((cel) => byRule(cel, false)) ?? attempt((cel) => broadTest(watching, cel)) ?? TRUE;
  return { test, isExact: exact !== undefined };
}

function exactTest({ trigger, reads, writes, labels = [] }: Rule, cel: CelContext): Expr {
  if (trigger.updateTests) return anyInTables(...trigger.updateTests(cel));
  const paths = [
    ...reads,
    ...writes,
    ...labels.flatMap((copy) => (isListCopy(copy) ? [] : [[...LABELS, copy.label]])),
  ];
  const needsSetValue = (path: Path): boolean =>
    trigger.update === 'setValueChange' && !path.some(isEveryOrFilter);
  const watched = paths.filter((path) => !needsSetValue(path));
  return anyInTables(
    changesAny([...(trigger.pairsElements ? watched.flatMap(elementNamePaths) : []), ...watched], cel),
    ...paths.filter(needsSetValue).map((path) => all(cel.stored.field(path).isBlank.not, cel.changes(path))),
    ...labels.filter(isListCopy).map(({ label }) => changesLabelUnder(label, cel)),
  );
}

/** Whether an update adds, changes or removes a label under a prefix. */
function changesLabelUnder(prefix: string, { object, stored, limit }: CelContext): Expr {
  const hasOther = (labels: Expr, others: Expr): Expr =>
    labels.limited(limit).each('exists', 'key', 'string', (key) => {
      // One of the two labels is stored, and so short.
      const isChanged = labels.maybe(key).atMost(MAX_LABEL_LENGTH).is('!=', others.maybe(key));
      return all(key.limited(MAX_LABEL_KEY_LENGTH).call('startsWith', 'bool', prefix), isChanged);
    });
  const differ = (now: Expr, old: Expr): Expr =>
    all(now.differsFrom(old), orTooLarge(any(hasOther(now, old), hasOther(old, now))));
  return object
    .field(LABELS)
    .map.bind('labels', (now) => stored.field(LABELS).map.bind('oldLabels', (old) => differ(now, old)));
}

/** Watches all of `spec` for a field in it, and heeds no `objectSelector`. Finalizers still come and go unseen. */
function broadTest(rules: readonly Rule[], cel: CelContext): Expr {
  const paths = rules.flatMap((rule) => [...rule.reads, ...rule.writes, ...scopeReads(rule, cel.kind)]);
  const sections = paths.map((path) => path.slice(0, path[0] === 'metadata' ? 2 : 1));
  return changesAny(rules.some(({ labels }) => labels?.length) ? [...sections, LABELS] : sections, cel);
}
