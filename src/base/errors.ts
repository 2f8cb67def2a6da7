/** A failure that we foresaw. Its message is shown as it is, with no stack trace. */
export class ReportedError extends Error {
  override name = 'ReportedError';
}

/** Something the user gave us, and can put right. */
export class InputError extends ReportedError {
  override name = 'InputError';
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `read` gives, or nothing if its input is bad. `report` is then told why. Any other error is thrown. */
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
