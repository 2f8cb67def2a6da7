import { truncate } from '../../base/text.js';
import type { Rule } from '../../engine/rule.js';
import { namespacesOf, ownLabelRequirements } from '../../engine/scope.js';
import { anyOf, bind, celTest, choose, type CelWriter } from '../../cel/writer.js';
import type { ScopedTest } from '../../cel/tables.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import type { CelCheck, CelEvaluator } from '../../rules/framework/cel-evaluator.js';

// Each check of a rule gives a policy one line of its denial, or "".

/** A rule that a policy can judge. */
export type RuleWithCelEvaluator = Rule & { celEvaluator: CelEvaluator };

/** A line that makes the denial a 403 starts with this, and then its rank. The lowest rank wins. */
export const FORBIDDEN_MARK = '!';
export const RANK_DIGITS = 5;
/** A limit is no reason for Flux to delete an object, so it is a 403 too, but behind every rule's own message. */
const LIMIT_RANK = 10 ** RANK_DIGITS - 1;
const LIMIT_EXPLAINED = ', which is more than the policy can compare';

/** The API server drops a message of over 5 KiB. */
export const MAX_MESSAGE_BYTES = 5000;
/** A line is copied several times on its way into the denial. Its words and shown value are at most this long. */
const LINE_COST = 300;

/** The tests whose results are the lines of a rule's denial. `rank` is its place in the running order. */
export function lineTests(rule: RuleWithCelEvaluator, rank: number, kind: GroupKind): ScopedTest[] {
  const evaluator = rule.celEvaluator;
  return evaluator.checks(ownLabelRequirements(rule, kind)).map((check) => ({
    namespaces: namespacesOf(rule),
    test: celTest((cel) => lineOf(cel, check, evaluator, rank)),
  }));
}

function lineOf(cel: CelWriter, check: CelCheck, evaluator: CelEvaluator, rank: number): string {
  const finding = check.finding(cel);
  const denial =
    evaluator.message === undefined
      ? check.wording(cel, 'f')
      : cel.text(ranked(rank) + asOneLine(evaluator.message));
  const refusal = `"${ranked(LIMIT_RANK)}"+string(f)+"${LIMIT_EXPLAINED}"`;
  const isAllowed = anyOf([evaluator.walksLists ? 'type(f)!=list' : 'f==null', evaluator.isExempt(cel)]);
  const line = choose(evaluator.walksLists ? 'true' : 'type(f)==list', denial, refusal);
  cel.extraCost += LINE_COST + cel.row.join('').length;
  return bind('f', finding, choose(isAllowed, '""', `${line}+"\\n"`));
}

function ranked(rank: number): string {
  return FORBIDDEN_MARK + String(rank).padStart(RANK_DIGITS, '0');
}

/** The API server drops a message that holds a line break. */
function asOneLine(message: string): string {
  const line = message.trim().replaceAll('\n', ' ');
  const { read } = new TextEncoder().encodeInto(line, new Uint8Array(MAX_MESSAGE_BYTES));
  return truncate(line, read);
}
