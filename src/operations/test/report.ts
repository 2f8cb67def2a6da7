import { rewordForRuleTest, type CaseResult } from './run-tests.js';

/** Checks whether a case failed. Warnings do not count. */
export function hasFailed({ mismatches }: CaseResult): boolean {
  return mismatches.length > 0;
}

/** Returns the lines that explain a failure: the expected and actual values, then each rule's outcome. */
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

/** Returns a line for each of a case's warnings. */
export function warningLines({ warnings }: CaseResult): string[] {
  return warnings.map((warning) => `warning: ${warning}`);
}
