import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { describeAccess } from '../../support/access-suite.js';
import { CLI, run, succeed } from '../../support/processes.js';

const V1 = 'client.authentication.k8s.io/v1';
const hasScript = spawnSync('script', ['--version']).stdout?.includes('util-linux');

/** Records each run, and takes the next of its steps, or the last one again. */
const PLUGIN = `#!${process.execPath}
const fs = require('node:fs');
const info = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
const record = { info, args: process.argv.slice(2), region: process.env.REGION, pid: process.pid };
fs.appendFileSync(__dirname + '/runs', JSON.stringify(record) + '\\n');
const steps = JSON.parse(fs.readFileSync(__dirname + '/steps'));
const count = fs.readFileSync(__dirname + '/runs', 'utf8').trim().split('\\n').length;
const { say, exit = 0, print, waitMs = 0, ...status } = steps[Math.min(count, steps.length) - 1];
if (say) console.error(say);
process.exitCode = exit;
const answer = print ?? JSON.stringify({ apiVersion: info.apiVersion, kind: 'ExecCredential', status });
setTimeout(() => console.log(answer), waitMs);
`;

describeAccess('credential plugins', (plane) => {
  function plugin(steps, exec, { user, cluster } = {}) {
    const file = plane.write(
      { exec: { apiVersion: V1, interactiveMode: 'Never', command: './bin/login', ...exec }, ...user },
      cluster,
      { 'bin/login': PLUGIN, 'bin/steps': JSON.stringify(steps), 'bin/package.json': '{}' },
    );
    const folder = join(dirname(file), 'bin');
    chmodSync(join(folder, 'login'), 0o755);
    const log = join(folder, 'runs');
    const runs = () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .split('\n')
            .slice(0, -1)
            .map((line) => JSON.parse(line))
        : [];
    const client = () => loadClusters(file).client({ requestTimeout: 60_000 });
    return { file, folder, runs, client };
  }
  const guest = (fields) => ({ token: plane.tokens.guest, ...fields });

  test.each([
    ['v1', {}],
    ['v1 with cluster info', { provideClusterInfo: true }],
    ['v1beta1', { apiVersion: `${V1}beta1`, interactiveMode: undefined }],
  ])('%s runs once, from beside the kubeconfig, and is told what kubectl tells it', async (_name, exec) => {
    const extensions = [
      { name: 'client.authentication.k8s.io/exec', extension: { audience: 'a', retries: 1 } },
    ];
    const { file, runs } = plugin(
      [guest()],
      { args: ['get token', '$HOME'], env: [{ name: 'REGION', value: 'north' }], ...exec },
      { cluster: { extensions, 'tls-server-name': 'kubernetes' } },
    );
    expect((await plane.bothAre(file)).username).toBe('guest');
    const [kubectl, ...ours] = runs();
    expect(ours).toEqual([{ ...kubectl, pid: expect.any(Number) }]);
    expect(kubectl).toMatchObject({ args: ['get token', '$HOME'], region: 'north' });
  });

  test('a bare command is found in PATH, and may give a client certificate', async () => {
    const { cert, key } = plane.certificates.carol;
    const { file, folder } = plugin([{ clientCertificateData: cert, clientKeyData: key }], {
      command: 'login',
    });
    const PATH = [folder, process.env.PATH].join(delimiter);
    expect((await plane.bothAre(file, [], { PATH })).username).toBe('carol');
  });

  test('a token in the kubeconfig keeps the plugin from running', async () => {
    const { file, runs } = plugin([guest()], {}, { user: { token: plane.tokens.admin } });
    expect([(await plane.bothAre(file)).username, runs()]).toEqual(['admin', []]);
  });

  test('its standard error is shown, whether it succeeds or fails', async () => {
    const say = 'open the login page';
    expect(await plane.tools.usher(plugin([guest({ say })]).file)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(say),
    });
    expect((await plane.tools.usher(plugin([{ say, exit: 3 }]).file)).stderr).toMatch(
      /^open the login page\nerror: the credential plugin \S+ failed with exit code 3\n$/,
    );
  });

  test.each([
    [
      {},
      { command: 'no-such-plugin', installHint: 'Get it\nwith brew.\n' },
      'was not found; Get it with brew.',
    ],
    [{}, { command: './bin/steps' }, 'cannot be run'],
    [{}, { interactiveMode: 'Always' }, 'needs a terminal'],
    [{ print: 's3cret' }, {}, 'did not print an ExecCredential'],
    [{ clientKeyData: 's3cret' }, {}, 'only one of a certificate and its key'],
    [{ token: 's3cret', expirationTimestamp: 'soon' }, {}, 'expirationTimestamp'],
  ])('%j from %j is one line', async (step, exec, message) => {
    const line = await plane.bothRefuse(plugin([step], exec).file);
    expect(line).toContain(message);
    expect(line).not.toContain('s3cret');
  });

  test('requests share a run until its credential expires', async () => {
    const { client, runs } = plugin([
      guest({ expirationTimestamp: '2001-01-01T00:00:00Z' }),
      guest({ expirationTimestamp: '2999-01-01T00:00:00Z' }),
    ]);
    const shared = client();
    const counts = [];
    while (counts.length < 3) {
      await Promise.all(Array.from({ length: 20 }, () => shared.get('/api')));
      counts.push(runs().length);
    }
    expect(counts).toEqual([1, 2, 2]);
  });

  test('contexts with one user share a run', async () => {
    const { file, runs } = plugin([guest()]);
    const more = plane.save({ contexts: [{ name: 'twin', context: { cluster: 'main', user: 'main' } }] });
    await succeed(plane.tools.usher([file, more].join(delimiter), ['--all-contexts']));
    expect(runs()).toHaveLength(1);
  });

  test('after a 401 it runs once more, and a second 401 is the answer', async () => {
    const revoked = plugin([{ token: 'revoked' }, guest()]);
    const client = revoked.client();
    await Promise.all(Array.from({ length: 20 }, () => client.get('/api')));
    expect(revoked.runs()).toHaveLength(2);
    const hopeless = plugin([{ token: 'revoked' }]);
    await expect(hopeless.client().get('/api')).rejects.toMatchObject({ code: 401 });
    expect(hopeless.runs()).toHaveLength(2);
  });

  test('a failed run is not remembered', async () => {
    const client = plugin([{ exit: 1 }, guest()]).client();
    await expect(client.get('/api')).rejects.toThrow('exit code 1');
    expect(await client.get('/api')).toMatchObject({ versions: ['v1'] });
  });

  test('a plugin that hangs is ended with the last request that waits for it', async () => {
    const { client, runs } = plugin([{ waitMs: 600_000 }, guest()]);
    const [shared, first, second] = [client(), new AbortController(), new AbortController()];
    const [one, two] = [first, second].map(({ signal }) =>
      shared.get('/api', { signal }).catch((error) => error),
    );
    await expect.poll(runs).toHaveLength(1);
    const probe = () => process.kill(runs()[0].pid, 0);
    first.abort();
    expect([await one, probe()]).toEqual([first.signal.reason, true]);
    second.abort();
    expect(await two).toBe(second.signal.reason);
    await expect
      .poll(() =>
        Promise.resolve()
          .then(probe)
          .catch(({ code }) => code),
      )
      .toBe('ESRCH');
    expect(await shared.get('/api')).toMatchObject({ versions: ['v1'] });
  });

  test('the request timeout covers a plugin that has no terminal', async () => {
    const { stderr } = await plane.tools.usher(plugin([{ waitMs: 600_000 }]).file, [
      '--request-timeout=200ms',
    ]);
    expect(stderr).toMatch(/^error: the credential plugin \S+ gave no answer within 0.2 s/);
  });

  test.skipIf(!hasScript)('at a terminal a login may take longer than the request timeout', async () => {
    const { file, folder, runs } = plugin([guest({ waitMs: 4500 })], { interactiveMode: 'IfAvailable' });
    const command = [process.execPath, CLI, ...plane.findArgs, '--request-timeout=4s'];
    writeFileSync(join(folder, 'run.sh'), command.map((word) => `'${word}'`).join(' '));
    await succeed(
      run('script', ['-qec', 'sh run.sh', 'typescript'], { cwd: folder, env: { KUBECONFIG: file } }),
    );
    expect(runs()).toMatchObject([{ info: { spec: { interactive: true } } }]);
  });
});
