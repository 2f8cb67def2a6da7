import { ApiError } from '../../cluster/api-error.js';

/** The stable words for the kinds of problem. */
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
  'incomplete',
] as const;

/** A value of `--skip`. */
export type CheckName = (typeof CHECK_NAMES)[number];

/** One finding of a check. */
export interface Problem {
  check: CheckName;
  message: string;
  /** It says what could not be told, and does not count for the exit code. */
  isWarning?: boolean;
}

/** A problem, with the subject of the check that found it. */
export interface FoundProblem extends Problem {
  subject: string;
}

/** A question about one subject. */
export interface Check {
  /** The resource, rule or configuration that is checked. */
  subject: string;
  run: () => AsyncIterable<Problem> | Iterable<Problem>;
}

/** The `check` of a problem that says a check could not be made. */
export const INCOMPLETE = 'incomplete';

/** Runs every check. One that the cluster refuses is reported, and does not hide the others. */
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
