import { groupBy } from '../base/multimap.js';
import { all, any, list, type Expr } from '../cel/expression.js';
import { anyInTables } from '../cel/tables.js';
import type { View } from '../cel/view.js';
import type { Rule } from '../engine/rule.js';
import { entrySelectorOf, namespacesOf, ownLabelRequirements } from '../engine/scope.js';
import { unionOf } from '../kubernetes/namespace-set.js';
import type { CelContext } from '../rules/framework/cel-context.js';
import { namespaceView } from './cel-context.js';

// Where rules apply, in CEL.

/** A rule, and a test of what it asks of a request beside its `namespaces` and `excludeNamespaces`. */
export interface Scope {
  rule: Rule;
  isSelected?: Expr;
}

/** Whether the own labels of any of some versions of the object put it in a rule's scope. */
export function selects(rule: Rule, { kind }: CelContext, ...versions: View[]): Expr {
  return any(...versions.map((object) => object.meets(ownLabelRequirements(rule, kind))));
}

/** Whether the request's Namespace meets a rule's selector. A cluster-scoped object always does. */
export function selectsNamespace(rule: Rule, { kind, limit, namespaceName }: CelContext): Expr {
  return any(
    namespaceName.isSet.not,
    namespaceView(limit).meets(entrySelectorOf(rule, kind)?.requirements ?? []),
  );
}

/** Whether a request is in the scope of any of some rules. */
export function isInAnyScope(scopes: readonly Scope[], { namespaceName: { text } }: CelContext): Expr {
  const terms = groupBy(scopes, ({ isSelected }) => isSelected?.fingerprint() ?? '').map((same) => {
    const { only, names } = unionOf(same.map(({ rule }) => namespacesOf(rule)));
    const isListed = names.length === 1 ? text.is('==', names[0] ?? '') : text.in(list(names));
    return all(only ? isListed : isListed.not, same[0].isSelected);
  });
  return anyInTables(...terms);
}

/** Whether any rule's test holds in its scope. A test that several have is written once, under all their names. */
export function anyRule(tests: readonly (Scope & { test: Expr })[], cel: CelContext): Expr {
  const groups = groupBy(tests, ({ test }) => test.fingerprint());
  return anyInTables(
    ...groups.map((same) => all(isInAnyScope(same, cel), same[0].test).commented(namesOf(same))),
  );
}

/** The names of some rules, for a comment. */
export function namesOf(scopes: readonly Scope[]): string {
  return [...new Set(scopes.map(({ rule }) => rule.name))].join(', ');
}
