import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { sha } from '../../support/admit.js';
import { rulesText, widgets } from '../../support/kinds.js';
import { cli, scratch, scratchFile } from '../../support/processes.js';
import { HEAD, labelled, SIZE, UNTOUCHED, widget } from './files-fixtures.js';

const mutate = (args, options, ...entries) =>
  cli(['mutate', `--rules=${scratchFile(rulesText(SIZE, ...entries))}`, ...args], options);

test('--check lists files and exits 1; --in-place rewrites only those, keeping their mode', async () => {
  const cwd = scratch({
    'a/one.yaml': widget('s'),
    'a/b/two.yml': UNTOUCHED,
    'a/notes.txt': '{',
    'a/.git/x.yaml': '{',
    'a/kustomization.yaml': 'resources: []',
  });
  chmodSync(join(cwd, 'a/one.yaml'), 0o640);
  const untouched = statSync(join(cwd, 'a/b/two.yml')).ino;
  expect(await mutate(['--check', 'a'], { cwd })).toMatchObject({ code: 1, stdout: 'a/one.yaml\n' });
  expect(await mutate(['--in-place', 'a'], { cwd })).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'a/one.yaml'), 'utf8')).toBe(labelled('s'));
  expect([statSync(join(cwd, 'a/one.yaml')).mode & 0o777, statSync(join(cwd, 'a/b/two.yml')).ino]).toEqual([
    0o640,
    untouched,
  ]);
  expect(readdirSync(join(cwd, 'a'))).toHaveLength(5);
  expect(await mutate(['--check', 'a'], { cwd })).toMatchObject({ code: 0, stdout: '' });
});

test.each([
  [
    'a denial',
    `---\n${widget('s', 'Bad')}`,
    1,
    'denied: b.yaml:2: Widget "Bad": rule-1: the name "Bad" is not allowed',
  ],
  ['a bad document', `${HEAD}a: [`, 2, 'error: b.yaml:3: not valid YAML'],
  ['UTF-16', Buffer.from(`\uFEFF${widget('s')}`, 'utf16le'), 2, 'cannot read b.yaml: not UTF-8'],
])('after %s no file is changed', async (_name, second, code, message) => {
  const cwd = scratch({ 'a.yaml': widget('s'), 'b.yaml': second });
  expect(await mutate(['-i', '.'], { cwd }, { normalizeName: { action: 'deny' } })).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(join(cwd, 'a.yaml'), 'utf8')).toBe(widget('s'));
});

test.each([
  [['a', 'a/'], 'a/one.yaml\n'],
  [['a', './a/one.yaml'], './a/one.yaml\n'],
  [['./a/one.yaml', 'a'], './a/one.yaml\n'],
  [['a', '.', '--exclude=b/two.yaml'], 'a/b/two.yaml\n', 'a/b/two.yaml'],
])('a file that %j reaches twice is evaluated once', async (args, stdout, file = 'a/one.yaml') => {
  const cwd = scratch({ [file]: widget('s') });
  expect(await mutate(['--check', ...args], { cwd })).toMatchObject({ code: 1, stdout });
});

test('it always renames, and --rule picks rules', async () => {
  const input = widget('s', 'A\n  managedFields: [{operation: Apply}]');
  const { metadata } = JSON.parse(
    (await mutate(['-', '--rule=rule-1', '-ojson'], { input }, { normalizeName: {} })).stdout,
  );
  expect([metadata.name, metadata.labels]).toEqual([`a-${sha('A', 8)}`, undefined]);
  expect(await mutate(['-', '--rule=rule0'], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "rule-0"'),
  });
});

test('--old makes it an update, and --explain gives every verdict', async () => {
  const { code, stdout, stderr } = await mutate(
    ['-', '--explain', `--old=${scratchFile(labelled('s'))}`],
    { input: widget('m') },
    { setOnce: { fields: ['spec.size'] } },
    { normalizeName: {}, namespaces: ['other'] },
  );
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr.split('\n').slice(0, 5)).toEqual([
    'stdin:1: Widget "w" (UPDATE)',
    '  rule-2: skipped: the rule applies only in other',
    '  rule-0: patched: labels differ from their fields',
    '    set metadata.labels.size to "m"',
    '  rule-1: denied: the update changes spec.size',
  ]);
});

test('it warns when a result depends on lookups or a conversion that it does not have', async () => {
  const input = widget('s');
  const namespace = scratchFile('{apiVersion: v1, kind: Namespace, metadata: {name: default}}');
  expect((await mutate(['-'], { input }, { selectClass: {} })).stderr).toContain(
    'pass --objects with Namespace "default"',
  );
  expect((await mutate(['-', `--objects=${namespace}`], { input }, { selectClass: {} })).stderr).toBe('');
  const pinned = scratchFile(rulesText({ ...SIZE, match: [{ ...widgets.match, version: 'v2' }] }));
  expect((await cli(['mutate', `--rules=${pinned}`, '-'], { input })).stderr).toContain(
    'only an API server can convert "v1"',
  );
});

test('several files make one stream, and text from them cannot drive the terminal', async () => {
  const cwd = scratch({
    'a.json': JSON.stringify(widgets.object('w', { size: 's' })),
    'b.yaml': widget('m', '"\\e[2J"').trimEnd(),
  });
  const { stdout, stderr } = await mutate(['.', '--explain'], { cwd });
  expect(stdout.split('---\n').map((text) => parse(text).metadata.labels.size)).toEqual(['s', 'm']);
  expect(stderr).not.toContain('\x1b');
});

test('--explain names a path that leads to nothing', async () => {
  const { stderr } = await mutate(
    ['-', '--explain'],
    { input: widget('s') },
    { copyToLabels: { fields: ['spec.szie'] } },
  );
  expect(stderr).toContain('nothing to copy at spec.szie');
});
