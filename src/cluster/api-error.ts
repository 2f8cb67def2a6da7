import { ReportedError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { stringAt, valueAt } from '../base/paths.js';
import { escapeControlChars, truncate } from '../base/text.js';

const HINTS_BY_CODE: Record<number, string> = {
  401: '; log in to the cluster again',
  403: '; ask for that permission',
};

/** A failed API request. `code` is the HTTP status, or 0 if there was no usable response. */
export class ApiError extends ReportedError {
  override name = 'ApiError';

  constructor(
    message: string,
    readonly code = 0,
    /** The Status object from the error response, if any. */
    readonly status: Json = null,
  ) {
    super(message);
  }

  /** Builds an error from a Status object, and keeps its message, which for a 403 names the user, verb and resource. */
  static fromStatus(status: Json, code = Number(valueAt(status, ['code']) ?? 500)): ApiError {
    const message = stringAt(status, ['message']) || `the API server answered ${code}`;
    return new ApiError(
      escapeControlChars(truncate(message, 1000)) + (HINTS_BY_CODE[code] ?? ''),
      code,
      status,
    );
  }
}

/** Checks whether an error is an `ApiError` with one of these HTTP status codes. 0 means no usable response. */
export function hasStatusCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** Awaits a request, and returns `undefined` instead of throwing if it fails with 404. */
export async function ignoreNotFound<Value>(request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatusCode(error, 404)) return undefined;
    throw error;
  }
}

/** For `catch`: returns an `ApiError` as a value, so that the caller can go on without that answer. Rethrows any other. */
export function returnApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  throw error;
}
