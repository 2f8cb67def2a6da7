import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PageSemaphore } from '../../../src/search/collect/page-semaphore.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const { signal } = new AbortController();

/** Five lists ask for a permit. `after` advances the clock, and returns the indexes of those that got one. */
async function five(signalOf = () => signal) {
  const [semaphore, lists, begun] = [new PageSemaphore(), Array.from({ length: 5 }, () => ({})), []];
  lists.forEach((list, at) =>
    semaphore.acquire(list, false, signalOf(at)).then(
      () => begun.push(at),
      () => {},
    ),
  );
  const after = async (ms) => (await vi.advanceTimersByTimeAsync(ms), begun);
  expect(await after(0)).toEqual([0, 1, 2]);
  return { semaphore, lists, after };
}

test('a list keeps its permit from page to page, and passes it on when it ends', async () => {
  const { semaphore, lists, after } = await five();
  await semaphore.holdDuring(lists[0], Promise.resolve());
  await semaphore.acquire(lists[0], true, signal);
  expect(await after(0)).toEqual([0, 1, 2]);
  semaphore.release(lists[0]);
  expect(await after(0)).toEqual([0, 1, 2, 3]);
});

test('a list that is abandoned without a release loses its permit', async () => {
  const { semaphore, lists, after } = await five();
  for (const list of lists.slice(1, 3)) void semaphore.holdDuring(list, new Promise(() => {}));
  await expect(semaphore.holdDuring(lists[0], Promise.reject(new Error('full')))).rejects.toThrow('full');
  expect(await after(1000)).toEqual([0, 1, 2, 3]);
});

test('a cluster that hangs gives up its permit', async () => {
  const { after } = await five();
  expect(await after(1000)).toEqual([0, 1, 2, 3, 4]);
});

test('a page that came late counts again, until its cluster has hung for longer', async () => {
  const { semaphore, lists, after } = await five();
  for (const list of lists.slice(0, 3)) semaphore.extend(list);
  expect(await after(4999)).toEqual([0, 1, 2]);
  expect(await after(1)).toEqual([0, 1, 2, 3, 4]);
});

test('a store that hangs lets no more pages in', async () => {
  const { semaphore, lists, after } = await five();
  for (const list of lists.slice(0, 3)) void semaphore.holdDuring(list, new Promise(() => {}));
  expect(await after(60_000)).toEqual([0, 1, 2]);
});

test('a list that is stopped while it waits takes no permit', async () => {
  const stop = new AbortController();
  const { semaphore, lists, after } = await five((at) => (at === 3 ? stop.signal : signal));
  stop.abort();
  semaphore.release(lists[0]);
  expect(await after(0)).toEqual([0, 1, 2, 4]);
});
