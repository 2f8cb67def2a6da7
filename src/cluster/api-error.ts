import { ReportedError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { stringAt, valueAt } from '../base/paths.js';
import { escapeControlChars, truncate } from '../base/text.js';

const HINTS_BY_CODE: Record<number, string> = {
  401: '; log in to the cluster again',
  403: '; ask for that permission',
};

/** A request that the API server refused or, with code 0, did not answer. */
export class ApiError extends ReportedError {
  override name = 'ApiError';

  constructor(
    message: string,
    readonly code = 0,
    /** The Status object that came with the refusal. */
    readonly status: Json = null,
  ) {
    super(message);
  }

  /** A 403's own message names the user, the verb and the resource. */
  static fromStatus(status: Json, code = Number(valueAt(status, ['code']) ?? 500)): ApiError {
    const message = stringAt(status, ['message']) || `the API server answered ${code}`;
    return new ApiError(
      escapeControlChars(truncate(message, 1000)) + (HINTS_BY_CODE[code] ?? ''),
      code,
      status,
    );
  }
}

/** Whether the API server answered with one of these statuses. 0 is no answer. */
export function hasStatusCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** The answer, or nothing for a 404. */
export async function ignoreNotFound<Value>(request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatusCode(error, 404)) return undefined;
    throw error;
  }
}
