import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PageSemaphore } from '../../../src/search/collect/page-semaphore.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const { signal } = new AbortController();

/** Five lists that want to begin, and the numbers of those that may. */
async function five(signalOf = () => signal) {
  const [turns, lists, begun] = [new PageSemaphore(), Array.from({ length: 5 }, () => ({})), []];
  lists.forEach((list, at) =>
    turns.acquire(list, false, signalOf(at)).then(
      () => begun.push(at),
      () => {},
    ),
  );
  const after = async (ms) => (await vi.advanceTimersByTimeAsync(ms), begun);
  expect(await after(0)).toEqual([0, 1, 2]);
  return { turns, lists, after };
}

test('a list keeps its turn from page to page, and passes it on when it ends', async () => {
  const { turns, lists, after } = await five();
  await turns.holdDuring(lists[0], Promise.resolve());
  await turns.acquire(lists[0], true, signal);
  expect(await after(0)).toEqual([0, 1, 2]);
  turns.release(lists[0]);
  expect(await after(0)).toEqual([0, 1, 2, 3]);
});

test('a list that is given up without a word loses its turn', async () => {
  const { turns, lists, after } = await five();
  for (const list of lists.slice(1, 3)) void turns.holdDuring(list, new Promise(() => {}));
  await expect(turns.holdDuring(lists[0], Promise.reject(new Error('full')))).rejects.toThrow('full');
  expect(await after(1000)).toEqual([0, 1, 2, 3]);
});

test('a cluster that hangs gives up its turn', async () => {
  const { after } = await five();
  expect(await after(1000)).toEqual([0, 1, 2, 3, 4]);
});

test('a page that came late counts again, until its cluster has hung for longer', async () => {
  const { turns, lists, after } = await five();
  for (const list of lists.slice(0, 3)) turns.extend(list);
  expect(await after(4999)).toEqual([0, 1, 2]);
  expect(await after(1)).toEqual([0, 1, 2, 3, 4]);
});

test('a store that hangs lets no more pages in', async () => {
  const { turns, lists, after } = await five();
  for (const list of lists.slice(0, 3)) void turns.holdDuring(list, new Promise(() => {}));
  expect(await after(60_000)).toEqual([0, 1, 2]);
});

test('a list that is stopped while it waits takes no turn', async () => {
  const stop = new AbortController();
  const { turns, lists, after } = await five((at) => (at === 3 ? stop.signal : signal));
  stop.abort();
  turns.release(lists[0]);
  expect(await after(0)).toEqual([0, 1, 2, 4]);
});
