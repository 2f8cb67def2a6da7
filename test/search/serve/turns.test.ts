import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { TooManyQueries, Turns } from '../../../src/search/serve/turns.js';

it("runs another caller's query while one caller's hang, queue and are refused", async () => {
  const turns = new Turns();
  let [running, release] = [0, undefined];
  const held = new Promise((resolve) => (release = resolve));
  const flood = Array.from({ length: 66 }, () => turns.take('greedy', () => (running++, held)));
  await nextTurn();
  expect(running).toBe(2);
  await expect(turns.take('greedy', () => held)).rejects.toThrow(TooManyQueries);
  expect(await turns.take('other', async () => 'answered')).toBe('answered');
  release();
  await Promise.all(flood);
  expect(running).toBe(66);
});

it('frees the turn of a query that fails', async () => {
  const turns = new Turns();
  for (let count = 0; count < 10; count++)
    await expect(turns.take('ann', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
});
