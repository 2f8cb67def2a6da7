import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import net from 'node:net';
import { networkInterfaces } from 'node:os';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { nested } from '../support/hard-bodies.js';
import { plans, reviewOf } from '../support/kinds.js';
import { cli, request, scratch, scratchFile, startServer } from '../support/processes.js';

const MiB = 2 ** 20;
const plan = (spec, name = 'plan') => reviewOf(plans.object(name, spec));
const good = plan({ externalName: 'small' });

let server;
beforeAll(async () => void (server = await startServer(['--log-level=debug'])));
afterAll(() => server.stop());

/** A request whose body the test sends by hand. */
function openRequest(to, headers) {
  const sent = https.request(`${to.url}/mutate`, {
    method: 'POST',
    ca: readFileSync(to.caFile),
    agent: new https.Agent({ keepAlive: true }),
    headers: { 'content-type': 'application/json', ...headers },
  });
  sent.on('error', () => {}).flushHeaders();
  onTestFinished(() => void sent.destroy());
  return { sent, answered: new Promise((resolve) => sent.on('response', resolve)) };
}

describe('bad input', () => {
  test.each([
    ['no JSON', '{"a": ', 400, 'not JSON'],
    ['an empty body', '', 400, 'not JSON'],
    ['UTF-16', Buffer.from(`\uFEFF${JSON.stringify(good)}`, 'utf16le'), 400, 'not UTF-8'],
    ['no review', '[]', 400, 'not an AdmissionReview v1: it must be object'],
    [
      'v1beta1',
      { ...good, apiVersion: 'admission.k8s.io/v1beta1' },
      400,
      'apiVersion must be equal to constant "admission.k8s.io/v1"',
    ],
    ['no uid', { ...good, request: { ...good.request, uid: undefined } }, 400, "'uid'"],
    [
      'no old object',
      { ...good, request: { ...good.request, operation: 'UPDATE' } },
      400,
      'UPDATE needs request.oldObject',
    ],
    ['deep nesting', nested('[', ']', 10_101), 400, 'nested more than 10100 levels'],
    ['nesting without end', '['.repeat(MiB), 400, 'nested more than 10100 levels'],
    ['millions of maps', `[${'{},'.repeat(2 * MiB)}{}]`, 400, 'more than 192 MiB of memory'],
    ['a megabyte of digits', `[${'9'.repeat(MiB)}]`, 400, 'too large'],
    ['over 40 MiB', ' '.repeat(40 * MiB + 1), 413, 'larger than 40 MiB'],
  ])('%s is refused with the reason, and the server carries on', async (_name, body, status, reason) => {
    expect(await server.post('/mutate', body)).toMatchObject({
      status,
      text: expect.stringContaining(reason),
    });
    expect((await server.post('/mutate', good)).status).toBe(200);
  });

  test.each([
    [415, '/mutate', { headers: { 'content-type': 'text/plain' } }],
    [415, '/mutate', { headers: {} }],
    [415, '/mutate', { headers: { 'content-type': 'application/json', 'content-encoding': 'gzip' } }],
    [
      200,
      '/mutate',
      { headers: { 'content-type': 'Application/JSON; charset=utf-8', 'transfer-encoding': 'chunked' } },
    ],
    [405, '/validate', { method: 'PUT' }],
    [404, '/%zz', {}],
  ])('%d for %s with %j', async (status, path, options) => {
    expect((await server.post(path, good, options)).status).toBe(status);
  });

  test('a BOM and CRLF change nothing', async () => {
    const saved = `\uFEFF${JSON.stringify(good, null, 2).replaceAll('\n', '\r\n')}`;
    expect((await server.post('/mutate', saved)).text).toBe((await server.post('/mutate', good)).text);
  });
});

describe('limits', () => {
  test('a 7 MiB review is served, and so are a name and a value of a megabyte', async () => {
    expect(
      (await server.post('/mutate', plan({ externalName: 'a', blob: 'x'.repeat(7 * MiB) }))).json.response
        .patch,
    ).toBeDefined();
    const response = await server.post(
      '/mutate',
      plan(
        { externalName: `${'-'.repeat(MiB)}!`, externalID: `a${'\u0316\u0301'.repeat(MiB / 4)}` },
        'n'.repeat(MiB),
      ),
    );
    expect(response.json.response.patch.length).toBeLessThan(1000);
  });

  test.each([
    ['numbers', '0,'.repeat(3_900_000)],
    ['strings', '"",'.repeat(2_600_000)],
  ])(
    "millions of %s beside a large integer fit in the heap that the pod's limit gives",
    async (_name, values) => {
      const capped = await startServer([], { env: { NODE_OPTIONS: '--max-old-space-size=256' } });
      onTestFinished(() => capped.stop());
      const body = JSON.stringify(plan({ externalName: 'DATA', list: ['DATA'] }))
        .replace('"DATA"', '9007199254740993')
        .replace('"DATA"', `${values}0`);
      expect(atob((await capped.post('/mutate', body)).json.response.patch)).toContain('"9007199254740993"');
    },
  );

  test('too large a body is refused before it is sent, or as it passes the limit', async () => {
    expect((await openRequest(server, { 'content-length': 2 ** 30 }).answered).statusCode).toBe(413);
    const { sent, answered } = openRequest(server);
    sent.write(Buffer.alloc(40 * MiB + 1));
    expect((await answered).statusCode).toBe(413);
  });

  test('large bodies are shed while small ones pass, and a stalled one times out and frees its share', async () => {
    const stalled = Array.from({ length: 4 }, () => openRequest(server, { 'content-length': 16 * MiB }));
    for (const { sent } of stalled) sent.write(Buffer.alloc(9 * MiB));
    const shed = await Promise.race(stalled.map(({ answered }) => answered));
    expect([shed.statusCode, shed.headers['retry-after']]).toEqual([429, '1']);
    expect((await server.post('/mutate', good)).status).toBe(200);
    expect(
      (await Promise.all(stalled.map(({ answered }) => answered))).map(({ statusCode }) => statusCode).sort(),
    ).toEqual([408, 408, 408, 429]);
    expect((await server.post('/mutate', plan({ blob: 'x'.repeat(7 * MiB) }))).status).toBe(200);
  });

  test('two of the largest bodies are not held at once', async () => {
    const own = await startServer();
    onTestFinished(() => own.stop());
    const both = [24, 25].map((size) => {
      const { sent, answered } = openRequest(own, { 'content-length': 40 * MiB });
      sent.write(Buffer.alloc(size * MiB));
      return answered;
    });
    expect((await Promise.race(both)).statusCode).toBe(429);
  });

  test('a connection that never starts TLS is closed', async () => {
    const socket = net.connect(Number(new URL(server.url).port), '127.0.0.1').resume();
    await once(socket, 'close');
    expect(socket.bytesRead).toBe(0);
  });

  test("idle connections outlast the API server's 90 s", async () => {
    expect((await server.post('/mutate', good)).headers['keep-alive']).toBe('timeout=100');
  });
});

describe('telemetry', () => {
  test('a review is one line, and no content reaches the log', async () => {
    await server.post('/mutate', '{"hush-hush');
    await server.post('/mutate', '{"apiVersion": hush-hush}');
    await server.post(
      '/mutate',
      reviewOf(plans.object('logged', { externalName: 'hush-hush' }), undefined, { uid: 'logged-uid' }),
    );
    await expect
      .poll(() => server.reviews().filter(({ uid }) => uid === 'logged-uid'))
      .toEqual([
        expect.objectContaining({
          resource: 'clusterserviceplans.servicecatalog.k8s.io',
          name: 'logged',
          rules: { 'cluster-service-plan-labels': 'patched' },
          outcome: 'patched',
          durationMs: expect.any(Number),
        }),
      ]);
    expect(server.output.stdout + server.output.stderr).not.toContain('hush');
  });

  test('metric labels do not grow with what clients send', async () => {
    const fresh = await startServer();
    onTestFinished(() => fresh.stop());
    await fresh.post('/mutate', good);
    await fresh.post('/mutate', reviewOf({ apiVersion: 'invented.example.com/v1', kind: 'Invented' }));
    const metrics = await fresh.metrics();
    expect(metrics).not.toContain('invented');
    expect(metrics).toContain(
      'kube_usher_reviews_total{phase="mutate",resource="other",outcome="allowed"} 1',
    );
    expect(metrics).toMatch(
      /^kube_usher_rule_outcomes_total\{rule="cluster-service-plan-labels",outcome="patched"\} \d+/m,
    );
    expect(metrics).toMatch(/^kube_usher_certificate_expiry_timestamp_seconds \d{10}/m);
  });

  test('a stdout that nobody reads stalls neither the server nor its exit', async () => {
    const unread = await startServer(['--shutdown-delay=0s']);
    unread.child.stdout.pause();
    for (let sent = 0; sent < 2000; sent++)
      expect((await unread.post('/mutate', plan({}, 'n'.repeat(250)))).status).toBe(200);
    unread.child.kill('SIGTERM');
    expect(await once(unread.child, 'exit')).toEqual([0, null]);
    unread.child.stdout.destroy();
  });
});

describe('starting and stopping', () => {
  test.each([
    [
      () => [`--port=${new URL(server.url).port}`],
      /cannot listen on 127.0.0.1:\d+: the port is in use; choose another with --port/,
    ],
    [() => [`--metrics-port=${new URL(server.status).port}`], /choose another with --metrics-port/],
    [() => ['--rules=missing.yaml'], /cannot read missing.yaml: no such file or directory/],
    [() => [`--cert-dir=${scratchFile('')}`], /cannot use the certificates/],
    [() => ['--preset=kima'], /did you mean "kyma"/],
    [() => ['--port=http'], /whole number from 0 to 65535/],
    [() => ['--cluster'], /there is no kubeconfig/],
  ])('a bad start is one line and exit 2, case %#', async (flags, message) => {
    const { code, stderr } = await cli([
      'serve',
      '--port=0',
      '--metrics-port=0',
      `--cert-dir=${scratch()}`,
      ...flags(),
    ]);
    expect([code, stderr.trimEnd().split('\n')]).toEqual([2, [expect.stringMatching(message)]]);
  });

  test('SIGTERM: unready, still serving with Connection: close, drained, flushed, exit 0', async () => {
    const stopping = await startServer(['--shutdown-delay=3s']);
    const body = JSON.stringify(good);
    const slow = openRequest(stopping, { 'content-length': body.length });
    const ended = stopping.stop('SIGTERM');
    await expect.poll(async () => (await request(`${stopping.status}/readyz`)).status).toBe(503);
    expect(await stopping.post('/mutate', good)).toMatchObject({
      status: 200,
      headers: { connection: 'close' },
    });
    await expect
      .poll(() =>
        stopping.post('/mutate', good).then(
          () => 'open',
          ({ code }) => code,
        ),
      )
      .toBe('ECONNREFUSED');
    slow.sent.end(body);
    expect((await slow.answered).statusCode).toBe(200);
    expect((await ended).code).toBe(0);
    expect(stopping.logs().at(-1).msg).toBe('stopped');
  });

  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === '::1');
  test.runIf(hasIpv6)('it listens on IPv6', async () => {
    const onIpv6 = await startServer(['--host=::1']);
    onTestFinished(() => onIpv6.stop());
    // By name: some Node releases cannot match an IPv6 address in a certificate.
    expect((await onIpv6.post('/mutate', good, { servername: 'localhost' })).status).toBe(200);
  });
});
