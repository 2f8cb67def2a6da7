import { printable } from '../../base/text.js';
import { inTestTerms, type CaseResult } from './run-tests.js';

export function hasFailed({ mismatches }: CaseResult): boolean {
  return mismatches.length > 0;
}

/** Why a case failed: a diff from the expected to the actual, and each rule's verdict. Safe for a terminal. */
export function failureLines({ mismatches, steps }: CaseResult): string[] {
  return [
    ...mismatches.flatMap(({ place, subject, expected, actual, hint }) => [
      `${place}: ${subject}`,
      `- expected: ${expected}`,
      `+ actual:   ${actual}`,
      ...(hint === undefined ? [] : [`hint: ${hint}`]),
    ]),
    ...steps.map(({ rule, outcome, reason }) => `rule ${rule.name}: ${outcome}: ${inTestTerms(reason)}`),
  ].map(printable);
}

/** A case's warnings, safe for a terminal. */
export function warningLines({ warnings }: CaseResult): string[] {
  return warnings.map((warning) => printable(`warning: ${warning}`));
}
