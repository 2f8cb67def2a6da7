import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { run, scratch, scratchFile, succeed } from '../../support/processes.js';

test('without libsql, a SQLite file gets a one-line error and the rest works', async () => {
  const [root, cwd] = [scratch(), scratch({ 'empty.db': '' })];
  for (const entry of ['dist/bin', 'presets', 'package.json'])
    cpSync(entry, join(root, entry), { recursive: true });
  mkdirSync(join(root, 'node_modules'));
  for (const name of readdirSync('node_modules'))
    if (!name.includes('libsql'))
      symlinkSync(resolve('node_modules', name), join(root, 'node_modules', name));
  const KUBECONFIG = scratchFile(
    JSON.stringify({
      'current-context': 'eu',
      contexts: [{ name: 'eu', context: { cluster: 'eu' } }],
      clusters: [{ name: 'eu', cluster: { server: 'http://127.0.0.1:1' } }],
    }),
  );
  const usher = (...args) =>
    run(process.execPath, [join(root, 'dist/bin/kube-usher.js'), ...args], {
      cwd,
      env: { KUBECONFIG, NODE_PATH: undefined },
    });

  for (const args of [
    ['index', 'pods', '--once'],
    ['search', '--db=empty.db'],
  ])
    expect(await usher(...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(
        /^error: a SQLite file needs the optional package libsql.*postgres:\/\/ URL instead\n$/,
      ),
    });
  expect(readdirSync(cwd)).toEqual(['empty.db']);
  expect(await succeed(usher('review', resolve('examples/reviews/application-create.json')))).toContain(
    'mp-123wordpress',
  );
});
