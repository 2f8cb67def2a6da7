/** An admission phase. The API server calls mutating webhooks first, and then validating ones. */
export type Phase = 'mutate' | 'validate';

/** Both phases, in the order in which they run. */
export const PHASES: readonly Phase[] = ['mutate', 'validate'];
