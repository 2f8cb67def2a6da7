/** The API server first calls webhooks that may change an object, and then those that may only deny it. */
export type Phase = 'mutate' | 'validate';

/** Both phases, in the order in which they run. */
export const PHASES: readonly Phase[] = ['mutate', 'validate'];
