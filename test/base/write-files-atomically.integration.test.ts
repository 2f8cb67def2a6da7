import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { issueCertificateSet, toSecretFiles } from '../../src/certificates/rotation.js';
import { reviewOf, rulesText, widgets } from '../support/kinds.js';
import {
  cli,
  CLI,
  freePort,
  launch,
  request,
  run,
  scratch,
  scratchFile,
  succeed,
  until,
} from '../support/processes.js';
import { SIZE_RULE } from '../support/rolling-writes.js';
import { contents } from './write-files-atomically-fixtures.js';

const rules = () => `--rules=${scratchFile(rulesText(SIZE_RULE))}`;
const manifests = (count) =>
  Array.from(
    { length: count },
    (_, index) =>
      `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w${index}\nspec:\n  size: s\n`,
  ).join('---\n');

/** The arguments of `sh` for a script in which "$@" is our command. `ulimit -f` counts 512 bytes there. */
const shell = (script, args) => ['-c', script, 'sh', process.execPath, CLI, ...args];
const inShell = (script, args, cwd) => run('sh', shell(script, args), { cwd });
const failure = (line) => ({ code: 2, stderr: `error: ${line}\n` });

describe('files', () => {
  test('mutate -i replaces no file when one does not fit', async () => {
    const files = { 'a.yaml': manifests(1), 'b.yaml': manifests(400), 'c.yaml': manifests(1) };
    const cwd = scratch(files);
    expect(await inShell('ulimit -f 16; "$@"', ['mutate', rules(), '-i', '.'], cwd)).toMatchObject(
      failure('cannot write b.yaml: file too large'),
    );
    expect(contents(cwd)).toEqual(files);
  });

  test('mutate -i keeps the mode, the owner and a symbolic link, and leaves nothing else', async () => {
    const cwd = scratch({ 'real/a.yaml': manifests(400) });
    const real = join(cwd, 'real/a.yaml');
    fs.symlinkSync('real/a.yaml', join(cwd, 'link.yaml'));
    fs.chmodSync(real, 0o664);
    if (process.getuid() === 0) fs.chownSync(real, 1234, 5678);
    const { mode, uid, gid } = fs.statSync(real);
    const text = await succeed(cli(['mutate', rules(), real]));

    await succeed(inShell('umask 077; "$@"', ['mutate', rules(), '-i', 'link.yaml'], cwd));
    expect(contents(cwd)).toEqual({ real: null, 'real/a.yaml': text, 'link.yaml': text });
    expect(fs.readlinkSync(join(cwd, 'link.yaml'))).toBe('real/a.yaml');
    expect(fs.statSync(real)).toMatchObject({ mode, uid, gid });
  });

  test.each([['a.yaml'], ['.']])('mutate -i %s keeps hard links together', async (path) => {
    const cwd = scratch({ 'a.yaml': manifests(2) });
    const [a, b] = [join(cwd, 'a.yaml'), join(cwd, 'b.yaml')];
    fs.linkSync(a, b);
    const text = await succeed(cli(['mutate', rules(), a]));
    await succeed(cli(['mutate', rules(), '-i', path], { cwd }));
    expect(contents(cwd)).toEqual({ 'a.yaml': text, 'b.yaml': text });
    expect(fs.statSync(a)).toMatchObject({ ino: fs.statSync(b).ino, nlink: 2 });
  });

  test('Ctrl-C between two files takes effect after the last', async () => {
    const cwd = scratch({ 'a.yaml': manifests(1), 'b.yaml': manifests(1) });
    const text = await succeed(cli(['mutate', rules(), 'a.yaml'], { cwd }));
    const interrupt = scratchFile(
      `const fs = require('node:fs');
       const rename = fs.renameSync;
       fs.renameSync = (from, to) => (rename(from, to), process.kill(process.pid, 'SIGINT'));`,
      'interrupt.cjs',
    );
    const { child, ended } = launch(process.execPath, ['-r', interrupt, CLI, 'mutate', rules(), '-i', '.'], {
      cwd,
    });
    await ended;
    expect([child.signalCode, contents(cwd)]).toEqual(['SIGINT', { 'a.yaml': text, 'b.yaml': text }]);
  });

  test('a chart that does not fit leaves no folder, or the earlier chart', async () => {
    const cwd = scratch();
    const write = () =>
      inShell('ulimit -f 8; "$@"', ['manifests', '--preset=kyma', '--image=new', '--helm=a/chart'], cwd);
    expect(await write()).toMatchObject(
      failure('cannot write a/chart/templates/workload.yaml: file too large'),
    );
    expect(contents(cwd)).toEqual({});

    await succeed(cli(['manifests', '--preset=kyma', '--helm=a/chart'], { cwd }));
    const before = contents(cwd);
    expect([(await write()).code, contents(cwd)]).toEqual([2, before]);
  });

  test.each(['a first start', 'a renewal'])(
    'a key that fits is not kept without its certificate, in %s',
    async (when) => {
      const expired = { names: ['localhost'], lifetimes: { leaf: -1000, ca: 86_400_000 } };
      const files = when === 'a renewal' ? toSecretFiles(await issueCertificateSet(expired, [])) : {};
      const cwd = scratch(files);
      const { code, stderr } = await inShell(
        'ulimit -f 1; "$@"',
        ['serve', '--cert-dir=.', '--port=0', '--metrics-port=0'],
        cwd,
      );
      expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: .*\.crt: file too large\n$/)]);
      expect(contents(cwd)).toEqual(files);
    },
  );
});

const COMMANDS = [
  [['--version']],
  [['--help']],
  [['help', 'find']],
  [['serve', '--help']],
  [['manifests', '--preset=kyma']],
  [['review', '--preset=kyma', 'examples/reviews/application-create.json']],
  [['mutate', '--preset=kyma', 'examples/drop-owner/input.yaml']],
  [['mutate', '--preset=kyma', '-o', 'json', 'examples/drop-owner/input.yaml']],
  [['check', '--preset=kyma', '-o', 'json']],
];
const hasDevFull = fs.existsSync('/dev/full');

describe('standard output', () => {
  test.each(COMMANDS)('%j fails when only its first bytes fit', async (args) => {
    const file = scratchFile('x'.repeat(510));
    expect(await inShell(`ulimit -f 1; "$@" >>${file}`, args)).toMatchObject(
      failure('cannot write standard output: file too large'),
    );
  });

  test.runIf(hasDevFull).each(COMMANDS)('%j fails on a full device', async (args) => {
    expect(await inShell('"$@" >/dev/full', args)).toMatchObject(
      failure('cannot write standard output: no space left on device'),
    );
  });

  test.runIf(hasDevFull)('the exit code is 2 even when the error cannot be written', async () => {
    expect((await inShell('"$@" >/dev/full 2>&1', ['--version'])).code).toBe(2);
  });

  test('a file gets what a pipe gets', async () => {
    const [file, args] = [scratchFile(''), ['mutate', rules(), scratchFile(manifests(2000))]];
    await succeed(inShell(`"$@" >${file}`, args));
    expect(fs.readFileSync(file, 'utf8')).toBe(await succeed(cli(args)));
  });

  test.each([[['--help']], [['manifests', '--preset=kyma']]])(
    '%j is quiet on a closed pipe',
    async (args) => {
      const { child, ended } = launch(process.execPath, [CLI, ...args]);
      child.stdout.destroy();
      expect(await ended).toMatchObject({ code: 0, stderr: '' });
    },
  );

  test('a server whose log cannot be written counts that, and goes on', async () => {
    const [port, statusPort, cwd] = [await freePort(), await freePort(), scratch({ log: 'x'.repeat(2040) })];
    const args = [
      'serve',
      `--port=${port}`,
      `--metrics-port=${statusPort}`,
      '--shutdown-delay=0s',
      '--log-level=debug',
    ];
    const server = launch('sh', shell('ulimit -f 4; exec "$@" >>log', args), { cwd });
    onTestFinished(() => server.stop());
    const metrics = () => request(`http://127.0.0.1:${statusPort}/metrics`).then(({ text }) => text, String);
    const post = () =>
      request(`https://127.0.0.1:${port}/mutate`, {
        method: 'POST',
        ca: fs.readFileSync(join(cwd, 'certs/ca.crt')),
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(reviewOf(widgets.object('w'))),
      });
    await until(async () => (await metrics()).includes('kube_usher'));
    await until(async () => (await post()) && /dropped\w* [1-9]/.test(await metrics()));
    expect((await post()).status).toBe(200);
    expect((await server.stop('SIGTERM')).code).toBe(0);
  });
});
