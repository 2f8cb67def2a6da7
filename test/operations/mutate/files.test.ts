import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rules } from '../../support/admit.js';
import { mutatedText } from '../../support/mutated-text.js';
import { HEAD, labelled, SIZE, UNTOUCHED, widget } from './files-fixtures.js';

const mutateText = (text, ruleSet = rules(SIZE)) => mutatedText(text, ruleSet);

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

test('a final block of text keeps its line break when the line after it is removed', async () => {
  const text =
    'apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\n  annotations:\n    a: |\n      a\n';
  const withLabels = text.replace('annotations', 'labels');
  expect(await mutateText(`${withLabels}    size: s`)).toBe(withLabels);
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
