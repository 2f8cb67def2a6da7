import type { V1ValidatingAdmissionPolicySpec, V1Variable } from '@kubernetes/client-node';
import { MAX_WALKED } from '../../cel/writer.js';
import {
  costOfAll,
  groupBy,
  joinedByShape,
  MAX_EXPRESSION_LENGTH,
  type ScopedTest,
} from '../../cel/tables.js';
import { FORBIDDEN_MARK, MAX_MESSAGE_BYTES, RANK_DIGITS } from './validating-tests.js';

/** Tests of one shape. They make one variable, which is compiled by itself and has a cost limit of its own. */
interface Table {
  tests: readonly ScopedTest[];
  fixed: number;
  perElement: number;
}

const MAX_VARIABLE_COST = 950_000;
/** A policy may cost 10,000,000, but its variables are evaluated again for its messages, and their lines are joined. */
const MAX_TABLES_COST = 4_000_000;
const MAX_FIXED_COST = 1_500_000;
/** With less, ordinary objects would pass the limits. */
const MIN_WALKED = 20;
/** The time to compile code grows with the square of its length, and all policies wait for it. */
const [MAX_SHAPE_LENGTH, MAX_SHAPES_LENGTH] = [12_000, 60_000];
/** `kubectl apply` keeps a copy of the policy in an annotation, which holds 256 KiB. */
const MAX_APPLIED_LENGTH = 250_000;

const JOINED = { none: '""', all: (list: string): string => `${list}.join()` };
/** Of a denial that names fields. A character takes up to four bytes. */
const MAX_SHOWN = MAX_MESSAGE_BYTES / 4;

/** The variables and validations that deny an update with the lines of some tests. Nothing if they do not fit. */
export function validatingSpec(tests: readonly ScopedTest[]): V1ValidatingAdmissionPolicySpec | undefined {
  const shapes = groupBy(tests, ({ test }) => test.code);
  const lengths = shapes.map(([{ test }]) => test.code.length);
  if (lengths.some((length) => length > MAX_SHAPE_LENGTH)) return undefined;
  const tables = shapes.flatMap(tablesOf);
  const sum = (measure: (table: Table) => number): number =>
    tables.reduce((total, table) => total + measure(table), 0);
  const fixed = sum((table) => table.fixed);
  if (fixed > MAX_FIXED_COST || sum((table) => table.tests[0]?.test.code.length ?? 0) > MAX_SHAPES_LENGTH)
    return undefined;

  const shared = (MAX_TABLES_COST - fixed) / sum((table) => table.perElement);
  const limitOf = (table: Table): number => Math.floor(Math.min(shared, ownLimit(table)));
  const expressions = tables.map((table) => expressionOf(table, limitOf(table)));
  const walked = Math.min(...tables.map(limitOf));
  const spec = specOf(expressions);
  const fits =
    walked >= MIN_WALKED &&
    expressions.every(({ length }) => length <= MAX_EXPRESSION_LENGTH) &&
    appliedLength(spec) <= MAX_APPLIED_LENGTH;
  return fits ? spec : undefined;
}

/** Halves the tests of a shape until each part fits one expression. */
function tablesOf(tests: readonly ScopedTest[]): Table[] {
  const table = { tests, ...costOfAll(tests) };
  const fits =
    ownLimit(table) >= MIN_WALKED && expressionOf(table, MAX_WALKED).length <= MAX_EXPRESSION_LENGTH;
  if (fits || tests.length === 1) return [table];
  const half = Math.ceil(tests.length / 2);
  return [...tablesOf(tests.slice(0, half)), ...tablesOf(tests.slice(half))];
}

function ownLimit({ fixed, perElement }: Table): number {
  return Math.min((MAX_VARIABLE_COST - fixed) / perElement, MAX_WALKED);
}

function expressionOf({ tests }: Table, walked: number): string {
  return joinedByShape(tests, walked, JOINED).join('+');
}

/** The first validation that fails gives the denial, so a rule's own message wins. */
function specOf(expressions: readonly string[]): V1ValidatingAdmissionPolicySpec {
  const tables = expressions.map((expression, index): V1Variable => ({ name: `table${index}`, expression }));
  const lines = `[${tables.map(({ name }) => `string(variables.${name})`).join()}].join().split("\\n").filter(l, l!="")`;
  const named = 'variables.lines.join(", ")';
  return {
    variables: [
      ...tables,
      { name: 'lines', expression: lines },
      { name: 'forbidden', expression: `variables.lines.filter(l, l.startsWith("${FORBIDDEN_MARK}"))` },
    ],
    validations: [
      {
        expression: 'size(variables.forbidden)==0',
        reason: 'Forbidden',
        message: 'a rule forbids this update',
        messageExpression: `size(variables.forbidden)==0 ? "" : string(variables.forbidden.min()).substring(${FORBIDDEN_MARK.length + RANK_DIGITS})`,
      },
      {
        expression: 'size(variables.lines)==0',
        reason: 'Invalid',
        message: 'the update changes a frozen field',
        messageExpression: `[${named}].map(t, size(t)>${MAX_SHOWN} ? t.substring(0,${MAX_SHOWN})+"..." : t)[0]`,
      },
    ],
  };
}

/** Go spells these three characters in six. */
function appliedLength(spec: V1ValidatingAdmissionPolicySpec): number {
  return JSON.stringify(spec).replace(/[<>&]/g, '\\u0000').length;
}
