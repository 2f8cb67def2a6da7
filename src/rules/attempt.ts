import { InputError } from '../base/errors.js';

/** What `read` gives, or nothing if its input is bad. `report` is then told why. Any other error is thrown. */
export function attempt<Value>(read: () => Value, report?: (problem: string) => void): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    report?.(error.message);
    return undefined;
  }
}
