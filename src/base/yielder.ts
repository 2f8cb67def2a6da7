/** How long a loop may block the event loop. It is short because a concurrent query may need twenty iterations. */
const SLICE_MS = 2;

/**
 * Creates a function for a long loop to await on each iteration, so that other work can run. It calls `pause` when the
 * current time slice is used up, and otherwise returns immediately.
 */
export function createYielder(pause: () => Promise<void>): () => Promise<void> | undefined {
  let sliceEnd = performance.now() + SLICE_MS;
  return () =>
    performance.now() < sliceEnd
      ? undefined
      : pause().then(() => void (sliceEnd = performance.now() + SLICE_MS));
}
