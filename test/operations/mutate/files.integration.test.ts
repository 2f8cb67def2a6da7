import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rules, sha } from '../../support/admit.js';
import { rulesText, widgets } from '../../support/kinds.js';
import { mutatedText } from '../../support/mutated-text.js';
import { cli, scratch, scratchFile } from '../../support/processes.js';

const SIZE = { copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] } };
const HEAD = 'apiVersion: example.com/v1\nkind: Widget\n';
const widget = (size, name = 'w') => `${HEAD}metadata:\n  name: ${name}\nspec:\n  size: ${size}\n`;
const labelled = (size, label = size) =>
  `${HEAD}metadata:\n  name: w\n  labels:\n    size: ${label}\nspec:\n  size: ${size}\n`;
const UNTOUCHED = 'apiVersion:    v1   # odd spacing\nkind: ConfigMap\ndata: {a:   0755}\n';

const mutateText = (text, ruleSet = rules(SIZE)) => mutatedText(text, ruleSet);
const mutate = (args, options, ...entries) =>
  cli(['mutate', `--rules=${scratchFile(rulesText(SIZE, ...entries))}`, ...args], options);

test.each([
  [
    'untouched documents',
    `# top\n---\n${UNTOUCHED}--- # next\n${widget('s')}---\n`,
    `# top\n---\n${UNTOUCHED}--- # next\n${labelled('s')}---\n`,
  ],
  [
    'comments and spelling',
    `${widget('0x1F # hex')}  # why\n  empty:\n  on: yes\n  list:\n  - 1.10\n`,
    `${labelled('0x1F # hex', '"31"')}  # why\n  empty:\n  on: yes\n  list:\n  - 1.10\n`,
  ],
  ['CRLF', widget('s').replaceAll('\n', '\r\n'), labelled('s').replaceAll('\n', '\r\n')],
  ['wide indentation', widget('s').replaceAll('  ', '    '), labelled('s').replaceAll('  ', '    ')],
  ['a quoted label', labelled('m', "'s' # mine"), labelled('m', "'m' # mine")],
  ['text that reads as another type', widget('"no"'), labelled('"no"')],
  ['a date', widget('2023-08-18'), labelled('2023-08-18', '"2023-08-18"')],
  ['a large integer', widget('9007199254740993'), labelled('9007199254740993', '"9007199254740993"')],
  [
    'JSON',
    '{"apiVersion":"example.com/v1","kind":"Widget","spec":{"size":9007199254740993}}\n',
    '{"apiVersion":"example.com/v1","kind":"Widget","spec":{"size":9007199254740993},"metadata":{"labels":{"size":"9007199254740993"}}}\n',
  ],
])('it keeps %s', async (_name, input, output) => {
  expect(await mutateText(input)).toBe(output);
});

test.each([
  ['an anchor', `${HEAD}metadata:\n  labels: &shared {app: a}\nspec:\n  size: s\n  selector: *shared\n`],
  ['an alias', `${HEAD}spec:\n  size: s\n  selector: &shared {app: a}\nmetadata:\n  labels: *shared\n`],
  [
    'a merge',
    `${HEAD}spec:\n  size: s\n  selector: &shared {app: a}\nmetadata:\n  labels:\n    <<: *shared\n`,
  ],
])('labels shared through %s change alone', async (_name, input) => {
  const { metadata, spec } = parse(await mutateText(input), { merge: true });
  expect([metadata.labels, spec.selector]).toEqual([{ app: 'a', size: 's' }, { app: 'a' }]);
});

test('the items of a List are mutated in place', async () => {
  const list = `apiVersion: v1\nkind: List\nitems:\n  # first\n  - ${widget('s').trimEnd().replaceAll('\n', '\n    ')}\n  - {apiVersion: v1, kind: Pod}\n`;
  expect(await mutateText(list)).toBe(list.replace('name: w\n', 'name: w\n      labels:\n        size: s\n'));
});

const bomb = (line) =>
  Array.from({ length: 40 }, (_, level) => `l${level + 1}: &l${level + 1} ${line(`*l${level}`)}`).join('\n');
test.each([
  [`l0: &l0 x\n${bomb((alias) => `[${alias}, ${alias}]`)}`, 'aliases expand to more than 3 MiB'],
  [`l0: &l0 {a: b}\n${bomb((alias) => `{<<: [${alias}, ${alias}]}`)}`, 'aliases expand to more than 3 MiB'],
  ['a: &a [*a]', 'in.yaml:1: no anchor "a"'],
  [`a: ${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'nested'],
  [`${widget('s')}---\nkind: Widget\n`, 'in.yaml:8: not a Kubernetes object: it has no apiVersion'],
  [widget('{{ .Values.size }}'), 'in.yaml:6: a key must be text; is this an unrendered template?'],
  [`# a comment\n${widget('s')}`.replaceAll('\n', '\r'), 'in.yaml: a line ends in CR alone'],
  [widget('s').replace(': ', ':\u00a0'), 'no-break spaces'],
  [widget('s', '2024'), 'in.yaml:4: metadata.name reads as 2024; put it in quotes'],
  [widget('.inf'), 'in.yaml:6: Kubernetes has no infinity'],
])('bad document %# is refused', async (text, message) => {
  await expect(mutateText(text)).rejects.toThrow(message);
});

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
])('a file that %j reaches twice is judged once', async (args, stdout, file = 'a/one.yaml') => {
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
