import { ApiError } from '../../cluster/api-error.js';

/** The names of the checks. They are printed and accepted by `--skip`, so they must stay stable. */
export const CHECK_NAMES = [
  'resource',
  'version',
  'scope',
  'schema',
  'pruned',
  'type',
  'default',
  'scale',
  'aggregated',
  'classes',
  'class-access',
  'registration',
  'policy',
  'leftover',
  'ca-bundle',
  'order',
  'down',
  'other-rules',
  'ruleset',
  'incomplete',
] as const;

/** A value of `--skip`. */
export type CheckName = (typeof CHECK_NAMES)[number];

/** One finding of a check. */
export interface Problem {
  check: CheckName;
  message: string;
  /** True if the check was inconclusive. A warning does not affect the exit code. */
  isWarning?: boolean;
}

/** A problem, with the subject of the check that found it. */
export interface FoundProblem extends Problem {
  subject: string;
}

/** A check of one subject, which yields the problems that it finds. */
export interface Check {
  /** The resource, rule or configuration that is checked. */
  subject: string;
  run: () => AsyncIterable<Problem> | Iterable<Problem>;
}

/** The check name for a problem that means a check could not be completed. */
export const INCOMPLETE = 'incomplete';

/** Runs all checks concurrently. An API error in one becomes an `incomplete` problem, and does not stop the others. */
export async function runChecks(checks: readonly Check[]): Promise<FoundProblem[]> {
  const results = checks.map(async ({ subject, run }) => {
    const problems: Problem[] = [];
    try {
      for await (const problem of run()) problems.push(problem);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problems.push({ check: INCOMPLETE, message: error.message });
    }
    return problems.map((problem) => ({ subject, ...problem }));
  });
  return (await Promise.all(results)).flat();
}
