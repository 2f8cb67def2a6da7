import { StoreError } from '../store/store.js';

/**
 * Returns a function that runs work and turns a `StoreError` into a warning. The same error is not reported again until
 * work has succeeded. Other errors are rethrown.
 */
export function storeErrorGuard(
  warn: (message: string) => void,
): (work: () => Promise<unknown>) => Promise<void> {
  let problem: string | undefined;
  return async (work) => {
    try {
      await work();
      problem = undefined;
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      if (error.message !== problem) warn(error.message);
      problem = error.message;
    }
  };
}
