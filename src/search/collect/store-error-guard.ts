import { StoreError } from '../store/store.js';

/** Runs work that a failure of the store must not end, and tells of such a failure once, until work succeeds again. */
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
