import type { V1ValidatingAdmissionPolicySpec as Spec } from '@kubernetes/client-node';
import { formatPath } from '../../base/paths.js';
import { truncate } from '../../base/text.js';
import { sizeOf } from '../../cel/cost.js';
import { all, concat, list, map, of, variable, type Expr } from '../../cel/expression.js';
import { withLargestLimit } from '../../cel/limits.js';
import { print } from '../../cel/print.js';
import { inTables } from '../../cel/tables.js';
import { denialPrefixOf, denialSuffixOf } from '../../engine/apply-rule.js';
import type { Rule } from '../../engine/rule.js';
import type { Resource } from '../../kubernetes/objects.js';
import type { CelContext } from '../../rules/framework/cel-context.js';
import type { CelEvaluator, Outcomes } from '../../rules/framework/cel-step.js';
import { contextFor } from '../cel-context.js';
import { isInAnyScope, selects } from '../rule-scopes.js';
import { Variables } from './variables.js';

// Each check of a rule gives `{}`, or a denial such as `{"Invalid": "spec.type: Invalid value: ..."}`.

/** A rule that a policy can enforce. */
export type RuleWithCelEvaluator = Rule & { celEvaluator: CelEvaluator };

/** A policy may cost 10,000,000, but its variables are evaluated again for its messages. */
const MAX_POLICY_COST = 4_500_000;
/** Each variable has limits of its own, which the rows of a table share. */
const MAX_ROWS = 20;
/** The API server drops a message of over 5 KiB. A character takes up to four bytes. */
const [MAX_MESSAGE_BYTES, MAX_MESSAGE_LENGTH] = [5000, 1250];

/** Returns the variables and validations that enforce some rules, or `undefined` if they do not fit one policy. */
export function validatingSpec(rules: readonly RuleWithCelEvaluator[], kind: Resource): Spec | undefined {
  // The first denial with a reason gives the message, and a rule's own message is the one to show.
  const hasMessage = (rule: RuleWithCelEvaluator): boolean => rule.celEvaluator.message !== undefined;
  const ordered = [...rules.filter(hasMessage), ...rules.filter((rule) => !hasMessage(rule))];
  return withLargestLimit((limit) => {
    const variables = new Variables();
    const cel = contextFor(kind, rules, limit);
    const contextOf = ({ name }: Rule): CelContext => ({
      ...cel,
      share: (words, value) => variables.define(`${name}_${words}`, value),
    });
    return specOf(
      ordered.flatMap((rule) => checksOf(rule, contextOf(rule))),
      variables,
    );
  });
}

function specOf(checks: readonly Expr[], variables: Variables): Spec | undefined {
  const parts = inTables(checks, 'map', MAX_ROWS).map((part, _index, { length }) => {
    const outcomes =
      part.kind === 'loop' ? variables.define('table', part) : list([variables.define(part.name, part)]);
    // Without `dyn`, the lists of different variables may not have one type.
    return length > 1 ? outcomes.passTo('dyn', 'list') : outcomes;
  });
  const [denials, denial] = [
    variables.define('denials', concat('list', ...parts)),
    variable('denial', 'map'),
  ];
  const messagesFor = (reason: string): Expr =>
    variables.define(
      reason.toLowerCase(),
      denials.loop('map', [denial], of(reason).in(denial), denial.get(reason)),
    );
  const [forbidden, invalid] = [messagesFor('Forbidden'), messagesFor('Invalid')];
  const first = forbidden.maybe(0).orValue('').passTo('string', 'string');
  const joined = invalid
    .call('join', 'string', ', ')
    .atMost(sizeOf(invalid) * MAX_MESSAGE_LENGTH)
    .bind('text', (text) => {
      const start = text.call('substring', 'string', 0, MAX_MESSAGE_LENGTH);
      return text.isLongerThan(MAX_MESSAGE_LENGTH).choose(concat('string', start, '...'), text);
    });
  const printed = variables.print([first, joined], MAX_POLICY_COST);
  const isNone = (messages: Expr): string => print(messages.size.is('==', 0));
  const validations: Spec['validations'] = [
    {
      expression: isNone(forbidden),
      reason: 'Forbidden',
      message: 'a rule forbids this write',
      messageExpression: print(first),
    },
    {
      expression: isNone(invalid),
      reason: 'Invalid',
      message: 'the update changes a frozen field',
      messageExpression: print(joined),
    },
  ];
  return printed && { variables: printed, validations };
}

function checksOf(rule: RuleWithCelEvaluator, cel: CelContext): Expr[] {
  const { checks, isExempt, message } = rule.celEvaluator;
  const [prefix, suffix] = [denialPrefixOf(rule), denialSuffixOf(rule)];
  const outcomes: Outcomes = {
    allow: map(),
    deny: (text) =>
      map(
        message === undefined
          ? ['Invalid', concat('string', text, suffix)]
          : ['Forbidden', asOneLine(message + suffix)],
      ),
    forbid: (text, ending) => map(['Forbidden', concat('string', prefix, text, ending + suffix)]),
    // Flux deletes an object whose update is Invalid, and a limit is no reason for that.
    refuse: (problem) => map(['Forbidden', `${problem}, which is more than the policy can compare`]),
    isExact: true,
  };
  const applies = all(!rule.trigger.create && cel.isCreate.not, isInAnyScope([{ rule }], cel), isExempt?.not);
  return checks(cel, outcomes, (object) => selects(rule, cel, object))
    .map(([field, outcome]) =>
      applies.choose(outcome, map()).commented([rule.name, formatPath(field)].filter(Boolean).join(': ')),
    )
    .filter((check) => !check.isEmpty);
}

/** The API server drops a message that holds a line break. */
function asOneLine(message: string): string {
  const line = message.trim().replaceAll('\n', ' ');
  const { read } = new TextEncoder().encodeInto(line, new Uint8Array(MAX_MESSAGE_BYTES));
  return truncate(line, read);
}
