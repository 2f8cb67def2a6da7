import { rewordForRuleTest, type CaseResult } from './run-tests.js';

/** Whether a case failed. Warnings do not count. */
export function hasFailed({ mismatches }: CaseResult): boolean {
  return mismatches.length > 0;
}

/** Why a case failed: a diff from the expected to the actual, and each rule's verdict. */
export function failureLines({ mismatches, ruleResults }: CaseResult): string[] {
  return [
    ...mismatches.flatMap(({ location, subject, expected, actual, hint }) => [
      `${location}: ${subject}`,
      `- expected: ${expected}`,
      `+ actual:   ${actual}`,
      ...(hint === undefined ? [] : [`hint: ${hint}`]),
    ]),
    ...ruleResults.map(
      ({ rule, outcome, reason }) => `rule ${rule.name}: ${outcome}: ${rewordForRuleTest(reason)}`,
    ),
  ];
}

/** A line for each of a case's warnings. */
export function warningLines({ warnings }: CaseResult): string[] {
  return warnings.map((warning) => `warning: ${warning}`);
}
