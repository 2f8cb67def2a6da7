import { X509Certificate } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test } from 'vitest';
import { issueCa, issueLeaf, renewCa } from '../../src/certificates/issue.js';
import { issueCertificateSet, toSecretFiles } from '../../src/certificates/rotation.js';
import { DAY, isValidNow, LIFETIMES as lifetimes, shiftedClock } from '../support/certificates.js';
import { reviewOf, widgets } from '../support/kinds.js';
import { cli, scratch, scratchFile, startServer } from '../support/processes.js';

const body = reviewOf(widgets.object('w'));
const read = (folder, name) => readFileSync(join(folder, name), 'utf8');

async function start(args, options) {
  const server = await startServer(args, options);
  onTestFinished(() => server.stop());
  return server;
}

async function foreignPair(usage = {}) {
  const extensions = [
    { name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] },
    { name: 'extKeyUsage', serverAuth: true, ...usage },
  ];
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'foreign' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions,
  });
  return { 'ca.crt': cert, 'tls.crt': cert, 'tls.key': key };
}

test('the first start makes a backdated P-256 certificate with private keys at 0600, and the second keeps it', async () => {
  const certDir = join(scratch(), 'new');
  await start(['--cert-name=usher.test'], { certDir });
  const first = read(certDir, 'tls.crt');
  const leaf = new X509Certificate(first);
  expect(leaf.publicKey.asymmetricKeyDetails.namedCurve).toBe('prime256v1');
  expect(leaf.raw.toString('hex')).toContain('2a8648ce3d040302'); // ecdsa-with-SHA256
  expect(Date.now() - Date.parse(leaf.validFrom)).toBeGreaterThan(3_000_000);
  expect(leaf.checkHost('usher.test')).toBe('usher.test');
  for (const key of ['ca.key', 'tls.key']) expect(statSync(join(certDir, key)).mode & 0o777).toBe(0o600);
  await start([], { certDir });
  expect(read(certDir, 'tls.crt')).toBe(first);
});

test.each([
  ['leaf', { leaf: -1000, ca: DAY }, true],
  ['CA', { leaf: -1000, ca: -1000 }, false],
])('an expired %s of our own is renewed', async (_name, expired, keepsCa) => {
  const files = toSecretFiles(
    await issueCertificateSet({ names: ['localhost', '127.0.0.1', '::1'], lifetimes: expired }, []),
  );
  const certDir = scratch(files);
  expect((await (await start([], { certDir })).post('/mutate', body)).status).toBe(200);
  expect(read(certDir, 'ca.crt') === files['ca.crt']).toBe(keepsCa);
});

const local = { names: ['localhost', '127.0.0.1', '::1'], lifetimes };

test.each([61, 4000, -4000])(
  'a folder that was filled %i days off is healed, and keeps the key of its CA',
  async (days) => {
    const files = toSecretFiles(await issueCertificateSet(local, [], Date.now() + days * DAY));
    const certDir = scratch(files);
    expect((await (await start([], { certDir })).post('/mutate', body)).status).toBe(200);
    expect(read(certDir, 'ca.key')).toBe(files['ca.key']);
  },
);

test('the registered CA works again after the whole machine has had a wrong clock', async () => {
  const registered = await issueCa(lifetimes, Date.now() - DAY);
  const then = Date.now() + 4000 * DAY;
  const ca = await renewCa(registered, lifetimes, then);
  const certDir = scratch(
    toSecretFiles({
      ca,
      previousCas: [],
      leaf: await issueLeaf(ca, local.names, lifetimes, then),
    }),
  );
  const server = await start([], { certDir });
  expect((await server.post('/mutate', body, { ca: registered.pem })).status).toBe(200);
});

test('a leaf that is not valid yet is replaced while the server runs', async () => {
  const certs = await issueCertificateSet(local, []);
  const certDir = scratch(toSecretFiles(certs));
  await start([], { certDir });
  const early = await issueLeaf(certs.ca, local.names, lifetimes, Date.now() + 61 * DAY);
  writeFileSync(join(certDir, 'tls.key'), early.key);
  writeFileSync(join(certDir, 'tls.crt'), early.pem);
  await expect.poll(() => isValidNow(read(certDir, 'tls.crt'))).toBe(true);
  expect(read(certDir, 'ca.crt')).toBe(certs.ca.pem);
});

test.each([61, 4000, -4000])(
  'servers that are %i days off go by the clock of the folder that they share',
  async (days) => {
    const certDir = join(scratch(), 'new');
    const contents = () => ['ca.crt', 'tls.crt'].map((name) => read(certDir, name));
    const first = await start([], { certDir, env: shiftedClock(days) });
    const before = contents();
    const others = [await start([], { certDir }), await start([], { certDir, env: shiftedClock(-days) })];
    for (const server of [first, ...others]) {
      expect((await server.post('/mutate', body)).status).toBe(200);
      await server.stop('SIGINT');
    }
    expect([contents(), readdirSync(certDir).length]).toEqual([before, 4]);
  },
);

test('mounted files are reloaded and never written, and a bad update leaves the last pair serving', async () => {
  const [before, after] = [await foreignPair(), await foreignPair()];
  const certDir = scratch(before);
  const server = await start([], { certDir });
  const statusTrusting = (files) =>
    server.post('/mutate', body, { ca: files['ca.crt'], agent: false }).then(
      ({ status }) => status,
      ({ code }) => code,
    );

  writeFileSync(join(certDir, 'tls.crt'), after['tls.crt']);
  await expect.poll(() => server.output.stdout).toContain('tls.key is not the key of tls.crt');
  expect(await statusTrusting(before)).toBe(200);
  writeFileSync(join(certDir, 'tls.key'), after['tls.key']);
  await expect.poll(() => statusTrusting(after)).toBe(200);
  expect(['ca.crt', 'tls.crt'].map((name) => read(certDir, name))).toEqual([
    before['ca.crt'],
    after['tls.crt'],
  ]);
});

test("someone else's damaged files are reported, not replaced", async () => {
  const certDir = scratch({ 'tls.crt': 'junk', 'tls.key': 'junk' });
  expect(await cli(['serve', `--cert-dir=${certDir}`, '--port=0', '--metrics-port=0'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('tls.crt holds no PEM certificate'),
  });
  expect(read(certDir, 'tls.crt')).toBe('junk');
});

test('--client-ca admits only callers with a certificate from that CA', async () => {
  const [trusted, stranger] = [
    await foreignPair({ clientAuth: true }),
    await foreignPair({ clientAuth: true }),
  ];
  const server = await start([`--client-ca=${scratchFile(trusted['ca.crt'])}`]);
  const postAs = (files) =>
    server.post('/mutate', body, { cert: files['tls.crt'], key: files['tls.key'], agent: false });
  expect((await postAs(trusted)).status).toBe(200);
  await expect(postAs(stranger)).rejects.toThrow();
  await expect(postAs({})).rejects.toThrow();
});
