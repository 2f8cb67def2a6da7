/** An expected failure. Its message is shown to the user as it is, with no stack trace. */
export class ReportedError extends Error {
  override name = 'ReportedError';
}

/** An error in the user's input, which the user can correct. */
export class InputError extends ReportedError {
  override name = 'InputError';
}

/** Returns the message of any thrown value. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Calls `read` and returns its result. If it throws `InputError`, passes the message to `report` and returns
 * `undefined`. Any other error is rethrown.
 */
export function catchInputError<Value>(
  read: () => Value,
  report?: (problem: string) => void,
): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    report?.(error.message);
    return undefined;
  }
}
