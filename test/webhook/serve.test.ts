import { once } from 'node:events';
import { Writable } from 'node:stream';
import express from 'express';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { admissionRoutes } from '../../src/index.js';
import { createLog } from '../../src/telemetry/logger.js';
import { rules } from '../support/admit.js';
import { listOf, reviewWithData } from '../support/hard-bodies.js';
import { reviewOf, widgetClasses, widgets } from '../support/kinds.js';
import { request } from '../support/processes.js';

const MiB = 2 ** 20;

describe('telemetry', () => {
  test('a log that nobody reads is bounded', async () => {
    const stuck = new Writable({ write() {} });
    let dropped = 0;
    const { logger, flush } = createLog(stuck, 'info', () => dropped++);
    for (let line = 0; line < 10_000; line++) logger.info('x'.repeat(1000));
    await flush();
    expect(stuck.writableLength).toBeLessThan(4.1 * MiB);
    expect(dropped).toBeGreaterThan(5000);
  });
});

describe('mounted in an express app', () => {
  async function post(app, query = '', body = JSON.stringify(reviewOf(widgets.object('w', {})))) {
    const listener = app.listen(0, '127.0.0.1');
    await once(listener, 'listening');
    onTestFinished(() => void listener.close());
    return request(`http://127.0.0.1:${listener.address().port}/hooks/mutate${query}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
  }
  const ruleSet = rules({ selectClass: { defaultSelector: { a: 'b' } } });

  test('it answers under a prefix', async () => {
    expect((await post(express().use('/hooks', admissionRoutes(ruleSet)))).json.response.patch).toBeDefined();
  });

  const picking = rules({ selectClass: { classes: [widgetClasses.match], refField: 'spec.data' } });
  const claim = (data, blob) => reviewWithData(data, undefined, { classSelector: { a: 'b' }, blob });

  test.each([
    ['?timeout=5s', 3500],
    ['', 7000],
    ['?timeout=1h', 21_000],
  ])('with %j, lookups have %d ms', async (query, allowance) => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(1000);
    onTestFinished(() => clock.mockRestore());
    const lookups = { cached: () => [], fresh: vi.fn(async () => []) };
    await post(express().use('/hooks', admissionRoutes(picking, { lookups })), query, claim('null'));
    expect(lookups.fresh.mock.calls.map(([, deadline]) => deadline)).toEqual([1000 + allowance]);
  });

  test('parsed reviews that wait for a lookup shed the next large one, and not a small one', async () => {
    let release;
    const slow = new Promise((resolve) => (release = resolve));
    const lookups = { cached: () => [], fresh: vi.fn(() => slow) };
    const app = express().use('/hooks', admissionRoutes(picking, { lookups }));
    const heavy = claim(listOf('{}', 1_000_000));

    const waiting = post(app, '', claim('null', 'x'.repeat(6 * MiB)));
    await expect.poll(() => lookups.fresh).toHaveBeenCalled();
    expect((await post(app, '', heavy)).status).toBe(429);
    expect((await post(app, '', claim('"placed"'))).status).toBe(200);
    release([]);
    expect((await waiting).status).toBe(200);
    expect((await post(app, '', heavy)).status).toBe(200);
  });

  test('after a body parser it says what is wrong', async () => {
    expect(await post(express().use(express.json()).use('/hooks', admissionRoutes(ruleSet)))).toMatchObject({
      status: 500,
      text: expect.stringContaining('before any body parser'),
    });
  });

  test('our own fault is a 500, logged without its message', async () => {
    const logged = [];
    const lookups = { cached: () => JSON.parse('hush-hush') };
    const response = await post(
      express().use(
        '/hooks',
        admissionRoutes(ruleSet, { lookups, logger: { error: (line) => logged.push(line) } }),
      ),
    );
    expect(response).toMatchObject({ status: 500, text: 'internal error\n' });
    expect(logged[0].problem).toMatch(/^SyntaxError\n +at /);
    expect(logged[0].problem).not.toContain('hush');
  });
});
