import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { rulesText, widgetClasses, widgets } from '../../support/kinds.js';
import { cli, scratch } from '../../support/processes.js';

const label = { name: 'label', copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] } };
const frozen = { name: 'frozen', setOnce: { fields: ['spec.size'], exemptGroups: ['admins'] } };
const widget = (spec, metadata) => widgets.object('w', spec, metadata);
const resize = { old: widget({ size: 'a' }), object: widget({ size: 'b' }) };
const labelled = { object: widget({ size: 'a' }), expect: { fields: { 'metadata.labels.size': 'a' } } };

const testText = (cases, keys) =>
  stringify(
    {
      apiVersion: 'kube-usher.dev/v1alpha1',
      kind: 'RuleTest',
      rules: ['rules.yaml'],
      cases: cases.map((written) => ({ name: 'case', ...written })),
      ...keys,
    },
    { aliasDuplicateObjects: false },
  );

async function runIn(files, args = ['test', '.']) {
  const cwd = scratch({ 'rules.yaml': rulesText(label, frozen), ...files });
  return { cwd, ...(await cli(args, { cwd })) };
}
const runCase = (written, files, keys) => runIn({ 'a.test.yaml': testText([written], keys), ...files });

describe('expectations', () => {
  const object = widget({
    size: 3,
    id: 2n ** 60n + 1n,
    none: null,
    ports: [
      { name: 'a', port: 1 },
      { name: 'b', port: 2 },
    ],
  });

  test('fields that hold', async () => {
    const fields = {
      'metadata.labels': { size: '3' },
      'spec.id': 2n ** 60n + 1n,
      'spec.none': null,
      'spec.ports[*].host': null,
      'spec.ports[name=b].port': 2,
      'spec.ports[name=c]': null,
    };
    expect(await runCase({ object, expect: { fields } })).toMatchObject({ code: 0, stderr: '' });
  });

  test.each([
    ['metadata.labels.size', 3, /- expected: 3\n +\+ actual: +"3"\n +hint: .*in quotes/],
    ['spec.size', '3', /hint: .*without quotes/],
    ['spec.size', null, /expected: \(absent\)/],
    ['spec.id', 2n ** 60n + 2n, /1152921504606846978\n.*1152921504606846977/],
    ['spec.ports[*].port', 1, /spec\.ports\[1\]\.port\n.*: 1\n.* 2/],
    ['spec.ports[name=c].port', 1, /reaches no element/],
    ['spec.ports[0]', { name: 'a' }, /spec\.ports\[0\]\.port\n.*absent/],
  ])('%s fails against %s', async (path, value, shown) => {
    const { code, stdout, cwd } = await runCase({ object, expect: { fields: { [path]: value } } });
    expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringMatching(shown) });
    const [, line] = /^ +a\.test\.yaml:(\d+): /m.exec(stdout);
    expect(readFileSync(join(cwd, 'a.test.yaml'), 'utf8').split('\n')[line - 1]).toContain(path);
  });

  test.each([
    [{ ...resize, expect: { denied: true } }, 0, /^ok /],
    [{ ...resize, expect: { denied: 'other' } }, 1, /holds "other"\n.*denied: .*immutable/],
    [{ ...resize, expect: { unchanged: true } }, 1, /expected: allowed\n.*denied/],
    [{ ...resize, expect: { fields: { 'spec.size': 'b' } } }, 1, /expected: allowed\n.*denied/],
    [{ ...resize, groups: ['admins'], expect: { denied: true } }, 1, /actual: +allowed/],
    [{ ...labelled, expect: { unchanged: true } }, 1, /metadata\.labels\n.*absent.*\n.*{"size":"a"}/],
  ])('verdict %#', async (written, code, shown) => {
    expect(await runCase(written)).toMatchObject({ code, stdout: expect.stringMatching(shown) });
  });
});

describe('errors name file, line and key', () => {
  const files = {
    'none.yaml': '# nothing\n',
    'two.yaml': `${stringify(widget({}))}---\n${stringify(widget({}))}`,
  };
  test.each([
    [{ expect: undefined }, 'cases[0]: the key "expect" is missing'],
    [{ expect: {} }, 'cases[0].expect: the case expects nothing'],
    [{ expect: { fields: {} } }, 'cases[0].expect.fields: the case expects nothing'],
    [{ expect: { denied: false } }, 'cases[0].expect.denied: must be text or true'],
    [{ expect: { denied: '' } }, 'cases[0].expect.denied: must not be empty'],
    [{ expect: { unchanged: false } }, 'cases[0].expect.unchanged: must be true'],
    [{ expect: { denied: true, unchanged: true } }, 'cases[0].expect.denied: contradicts unchanged'],
    [{ expect: { fields: { 'a.b': 1, 'a["b"]': 2 } } }, 'contradicts the same path'],
    [{ expect: { fields: { 'a..b': 1 } } }, 'is not a path'],
    [{ expect: { fields: { 'metadata.labels.a.io/b': null } } }, 'brackets: metadata.labels["a.io/b"]'],
    [{ expect: { feilds: {} } }, 'cases[0].expect.feilds: unknown key; did you mean "fields"?'],
    [{ object: 'gone.yaml' }, 'cases[0].object: cannot read gone.yaml'],
    [{ object: '-' }, 'cases[0].object: cannot read ./-'],
    [{ object: 'none.yaml' }, 'cases[0].object: none.yaml holds no objects'],
    [{ old: 'two.yaml' }, 'cases[0].old: two.yaml holds 2 objects'],
    [{ object: { kind: 'Widget' } }, 'cases[0].object: not a Kubernetes object'],
    [{ old: widgets.object('other', {}) }, 'cases[0].old: an update keeps kind, namespace and name'],
    [{}, 'cases: must not be empty', { cases: [] }],
    [{}, 'the test names no rules', { rules: [] }],
    [{}, 'rules[0]: cannot read gone.yaml', { rules: ['gone.yaml'] }],
    [{}, 'presets[0]: "kima" is not allowed; did you mean "kyma"?', { presets: ['kima'] }],
    [{}, 'objects[0]: it holds no objects', { objects: ['none.yaml'] }],
  ])('%j: %s', async (written, message, keys = {}) => {
    const { code, stdout, stderr } = await runCase({ ...labelled, ...written }, files, keys);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(/^error: a\.test\.yaml:\d+: .*\n$/);
    expect(stderr).toContain(message);
  });

  test.each(['.', 'rules.yaml', 'none.yaml'])('%s holds no case', async (path) => {
    expect(await runIn(files, ['test', path])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no case'),
    });
  });
});

describe('what a pass does not prove', () => {
  const selected = { ...label, namespaceSelector: { matchLabels: { a: 'b' } } };
  const picks = { selectClass: { classes: [widgetClasses.match], restrict: true } };
  test.each([
    [selected, {}, {}, 'give it a metadata.namespace'],
    [selected, {}, { namespace: 'shop' }, '"shop" is not known; add it to objects'],
    [picks, {}, { namespace: 'shop' }, 'objects has no'],
    [picks, { classRef: { name: 'a' } }, { namespace: 'shop' }, 'add to objects'],
    [{ ...label, match: [{ ...widgets.match, version: 'v2' }] }, {}, {}, 'the rule is for v2'],
    [{ ...label, match: [widgetClasses.match] }, {}, {}, 'no rule matches Widget.example.com'],
    [{ ...label, mode: 'warn' }, { size: 'a' }, {}, 'label (mode: warn): would set'],
  ])('a warning, %#', async (rule, spec, metadata, warning) => {
    const written = { object: widget(spec, metadata), expect: { unchanged: true } };
    const { code, stdout } = await runCase(written, { 'rules.yaml': rulesText(rule) });
    expect(code).toBe(0);
    expect(stdout).toContain(warning);
    expect(stdout).toContain('1 passed (1 with warnings)');
    expect(stdout).not.toContain('--objects');
    expect(stdout.includes('idle ')).toBe(rule.mode !== 'warn');
  });

  test('a rule is idle unless some test of its own file makes it act', async () => {
    const { code, stdout } = await runIn({
      'a.test.yaml': testText([labelled]),
      'deep/b.test.yml': testText([{ ...resize, expect: { denied: true } }], { rules: ['../rules.yaml'] }),
      'other/rules.yaml': rulesText(label, frozen),
      'other/c.test.yaml': testText([labelled]),
    });
    expect(code).toBe(0);
    expect(stdout.match(/^idle .*/gm)).toEqual([expect.stringMatching(/other\/rules\.yaml:\d+: .* frozen /)]);
  });
});

test('--enforce runs rules in warn mode as if they were enforced', async () => {
  const files = {
    'rules.yaml': JSON.stringify({ ...JSON.parse(rulesText(label, frozen)), mode: 'warn' }),
    'a.test.yaml': testText([labelled, { ...resize, expect: { denied: true } }]),
  };
  expect((await runIn(files)).stdout).toContain('2 cases: 0 passed, 2 failed');
  expect((await runIn(files, ['test', '--enforce', '.'])).stdout).toContain('2 cases: 2 passed, 0 failed');
});

test('files as people save them, each run once', async () => {
  const saved = (text) => `\ufeff# saved\n---\n${text}---\n# end\n`.replaceAll('\n', '\r\n');
  const text = testText([{ ...labelled, object: 'w.yaml' }]);
  const files = { 'a.test.yaml': saved(`${text}---\n${text}`), 'w.yaml': saved(stringify(labelled.object)) };
  const { code, stdout } = await runIn({ ...files, 'node_modules/x.test.yaml': '{' }, [
    'test',
    '.',
    './a.test.yaml',
  ]);
  expect(code).toBe(0);
  expect(stdout.match(/^ok .*:\d+/gm)).toEqual(['ok   ./a.test.yaml:8', 'ok   ./a.test.yaml:19']);
});

describe('tests beside the rules', () => {
  const files = { 'a.test.yaml': testText([labelled], { rules: ['.'] }) };
  test.each([
    ['test', '.'],
    ['check', '--rules=.'],
    ['manifests', '--image=a', '--rules=.'],
  ])('%s passes over them in a folder', async (...args) => {
    const { code, stdout } = await runIn(files, args);
    expect(code).toBe(0);
    expect(stdout).toContain('frozen');
    expect(stdout).not.toContain('RuleTest');
  });

  test.each([['--rules=only/a.test.yaml', '--preset=kyma'], ['--rules=only']])(
    '%s is refused',
    async (...flags) => {
      expect(await runIn({ 'only/a.test.yaml': files['a.test.yaml'] }, ['check', ...flags])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('holds a RuleTest and no RuleSet; run it with "kube-usher test"'),
      });
    },
  );
});

describe('--junit', () => {
  test('any text makes well-formed XML, and stays text on the terminal', async () => {
    const name = '<a b="c">&amp; ]]> \u001b[31m\0\n\uffff\ud800 😀';
    const cases = [
      { ...labelled, name, expect: { denied: name } },
      { ...labelled, name: 'passes' },
    ];
    const text = JSON.stringify({
      apiVersion: 'kube-usher.dev/v1alpha1',
      kind: 'RuleTest',
      rules: ['rules.yaml'],
      cases,
    });
    const { code, stdout, cwd } = await runIn({ 'a&.test.yaml': text }, ['test', '.', '--junit=out/r.xml']);
    expect(code).toBe(1);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);

    const tags = [];
    const parser = new SaxesParser();
    parser.on('opentag', (tag) => tags.push({ tag: tag.name, ...tag.attributes }));
    parser.write(readFileSync(join(cwd, 'out/r.xml'), 'utf8')).close();
    expect(tags).toMatchObject([
      { tag: 'testsuites', tests: '2', failures: '1' },
      { tag: 'testsuite', name: 'a&.test.yaml' },
      {
        tag: 'testcase',
        line: '1',
        name: String.raw`<a b="c">&amp; ]]> \u001b[31m\u0000\u000a\uffff\ud800 ` + '😀',
      },
      { tag: 'failure' },
      { tag: 'testcase', name: 'passes' },
    ]);
  });

  test('it overwrites no test, and reports nothing after an error', async () => {
    const text = testText([labelled]);
    const slip = await runIn({ 'a.test.yaml': text }, ['test', '--junit', 'a.test.yaml', '.']);
    expect([slip.code, readFileSync(join(slip.cwd, 'a.test.yaml'), 'utf8')]).toEqual([2, text]);
    const broken = await runIn({ 'a.test.yaml': text, 'b.test.yaml': '{' }, ['test', '--junit=r.xml', '.']);
    expect([broken.code, existsSync(join(broken.cwd, 'r.xml'))]).toEqual([2, false]);
  });
});
