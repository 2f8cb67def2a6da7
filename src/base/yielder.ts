/** How long work may keep the thread before others get a turn. Another caller's query may need twenty turns. */
const SLICE_MS = 2;

/** For a long loop: gives a function to await in each round, which calls `pause` once a time slice is used up. */
export function createYielder(pause: () => Promise<void>): () => Promise<void> | undefined {
  let sliceEnd = performance.now() + SLICE_MS;
  return () =>
    performance.now() < sliceEnd
      ? undefined
      : pause().then(() => void (sliceEnd = performance.now() + SLICE_MS));
}
