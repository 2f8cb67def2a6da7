import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { TooManyQueries, QueryLimiter } from '../../../src/search/serve/query-limiter.js';

it("runs another caller's query while one caller's hang, queue and are refused", async () => {
  const limiter = new QueryLimiter();
  let [running, release] = [0, undefined];
  const held = new Promise((resolve) => (release = resolve));
  const flood = Array.from({ length: 66 }, () => limiter.run('greedy', () => (running++, held)));
  await nextTurn();
  expect(running).toBe(2);
  await expect(limiter.run('greedy', () => held)).rejects.toThrow(TooManyQueries);
  expect(await limiter.run('other', async () => 'answered')).toBe('answered');
  release();
  await Promise.all(flood);
  expect(running).toBe(66);
});

it('starts no query of a caller who is paused, and forgets one that stops waiting', async () => {
  let isPaused = true;
  const limiter = new QueryLimiter({ isPaused: (caller) => isPaused && caller === 'held' });
  const [started, stop] = [[], new AbortController()];
  const take = (caller, name, signal) => limiter.run(caller, async () => started.push(name), signal);
  const [abandoned, patient] = [take('held', 'abandoned', stop.signal), take('held', 'patient')];
  await take('other', 'other');
  stop.abort(new Error('gone'));
  await expect(abandoned).rejects.toThrow('gone');
  isPaused = false;
  limiter.startQueued();
  await patient;
  expect(started).toEqual(['other', 'patient']);
});

it('frees the slot of a query that fails', async () => {
  const limiter = new QueryLimiter();
  for (let count = 0; count < 10; count++)
    await expect(limiter.run('ann', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
});
