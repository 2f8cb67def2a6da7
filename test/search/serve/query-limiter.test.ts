import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { TooManyQueries, QueryLimiter } from '../../../src/search/serve/query-limiter.js';

it("runs another caller's query while one caller's hang, queue and are refused", async () => {
  const turns = new QueryLimiter();
  let [running, release] = [0, undefined];
  const held = new Promise((resolve) => (release = resolve));
  const flood = Array.from({ length: 66 }, () => turns.run('greedy', () => (running++, held)));
  await nextTurn();
  expect(running).toBe(2);
  await expect(turns.run('greedy', () => held)).rejects.toThrow(TooManyQueries);
  expect(await turns.run('other', async () => 'answered')).toBe('answered');
  release();
  await Promise.all(flood);
  expect(running).toBe(66);
});

it('starts no query of a caller who is held, and forgets one that stops waiting', async () => {
  let isPaused = true;
  const turns = new QueryLimiter({ isPaused: (caller) => isPaused && caller === 'held' });
  const [started, stop] = [[], new AbortController()];
  const take = (caller, name, signal) => turns.run(caller, async () => started.push(name), signal);
  const [abandoned, patient] = [take('held', 'abandoned', stop.signal), take('held', 'patient')];
  await take('other', 'other');
  stop.abort(new Error('gone'));
  await expect(abandoned).rejects.toThrow('gone');
  isPaused = false;
  turns.startQueued();
  await patient;
  expect(started).toEqual(['other', 'patient']);
});

it('frees the turn of a query that fails', async () => {
  const turns = new QueryLimiter();
  for (let count = 0; count < 10; count++)
    await expect(turns.run('ann', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
});
