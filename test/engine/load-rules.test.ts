import { expect, test } from 'vitest';
import { loadRules } from '../../src/index.js';
import { rules } from '../support/admit.js';
import { widgetClasses, widgets } from '../support/kinds.js';

const load = (text) => loadRules([{ name: 'rules.yaml', text }]);
const HEADER = 'apiVersion: kube-usher.dev/v1alpha1\nkind: RuleSet\nrules:\n';
const MATCH = '    match: [{group: example.com, kind: Widget, resource: widgets}]\n';
const GOOD = `${HEADER}  - name: a\n${MATCH}    setOnce: {fields: [spec.a]}\n`;

test('every error comes at once, with file, line, key and a suggestion', () => {
  const text = `# comment\n---\n${HEADER}  - name: a\n${MATCH}    copyToLabels:\n      feilds: [spec.a]\n      encoding: sha244\n  - name: b\n${MATCH}    mode: no\n    setOnce:\n      fields:\n        - status.a\n        - spec..b\n`;
  expect(() => load(text)).toThrow(
    [
      'rules.yaml:8: rules[0].copyToLabels: the key "fields" is missing',
      'rules.yaml:9: rules[0].copyToLabels.feilds: unknown key; did you mean "fields"?',
      'rules.yaml:10: rules[0].copyToLabels.encoding: "sha244" is not allowed; did you mean "sha224"?',
      'rules.yaml:13: rules[1].mode: false is not allowed; expected one of enforce, warn',
      'rules.yaml:16: rules[1].setOnce.fields[0]: status is written through a subresource, which rules do not see',
      'rules.yaml:17: rules[1].setOnce.fields[1]: "spec..b" is not a path: write it as spec.a, spec.a[0] or spec["a.b"]',
    ].join('\n'),
  );
});

const copy = (...fields) => ({ copyToLabels: { fields } });
const fill = (field) => ({ fillFromOwner: { field, owner: { group: '', kind: 'Pod' } } });
const on = (match) => ({ match: [{ ...widgets.match, ...match }], setOnce: { fields: ['spec.a'] } });

test.each([
  ['needs one of fillFromOwner', {}],
  ['a rule has one type', { normalizeName: {}, selectClass: {} }],
  ['write {} for the defaults', { normalizeName: null }],
  ['another rule is named "x"', { name: 'x', ...on() }, { name: 'x', ...on() }],
  ['also written by rule "rule-0"', copy('spec.a'), copy('spec.a')],
  ['is written twice', copy({ field: 'spec.a', label: 'x' }, { field: 'spec.b', label: 'x' })],
  [
    'also written by rule',
    copy({ field: 'spec.a[*]', label: 'a.io/' }),
    copy({ field: 'spec.b', label: 'a.io/b' }),
  ],
  ['also written by rule', fill('spec.classRef.name'), { selectClass: {} }],
  ['also written by rule', fill('metadata.labels.a'), copy({ field: 'spec.a', label: 'a' })],
  [
    'before rule "rule-1" has written it',
    { normalizeName: { suffixFrom: 'metadata.labels.a' } },
    copy({ field: 'spec.a', label: 'a' }),
  ],
  ['one kind and one version', on({ version: 'v1' }), on({ version: 'v2' })],
  ['one kind and one version', on(), on({ kind: 'Gadget' })],
  ['is not a label key', copy('spec.a[0]')],
  ['needs a label prefix', copy({ field: 'spec.a[*]', label: 'a' })],
  ['cannot hold [*]', { normalizeName: { suffixFrom: 'spec.a[*]' } }],
  [
    "a Secret's data",
    { ...copy('data.password'), match: [{ group: '', kind: 'Secret', resource: 'secrets' }] },
  ],
  ['no wildcard', on({ kind: '*' })],
  ['no subresource or wildcard', on({ resource: 'widgets/status' })],
  ['can deadlock', on({ group: 'coordination.k8s.io', resource: 'leases' })],
  ['can deadlock', on({ group: 'authorization.k8s.io', resource: 'subjectaccessreviews' })],
  ['cannot write there', fill('metadata.name')],
  ['always needs suffixFrom', { normalizeName: { when: 'always' } }],
  ['at most 63', { normalizeName: { format: 'label', maxLength: 64 } }],
  ['put it in quotes', { selectClass: { defaultSelector: { matchLabels: { default: true } } } }],
  [
    'In needs values',
    { selectClass: { defaultSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } } },
  ],
  ['a selector holds matchLabels', { selectClass: { defaultSelector: { matchLabel: { a: 'b' } } } }],
])('loading refuses, case %#: %s', (message, ...entries) => {
  expect(() => rules(...entries)).toThrow(message);
});

test.each([
  ['a BOM and CRLF', `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`],
  ['empty documents and comments', `---\n# nothing\n--- # here\n${GOOD}---\n`],
  ['no final newline', GOOD.trimEnd()],
  ['an end marker', `${GOOD}...\n`],
])('a file with %s reads as a clean one', (_name, text) => {
  expect(load(text).rules.map(({ source }) => source)).toEqual(load(GOOD).rules.map(({ source }) => source));
});

test.each([
  ['', 'rules.yaml: the file holds no RuleSet'],
  ['- a', 'rules.yaml:1: must be a map'],
  [`${HEADER}\t- a`, 'rules.yaml:4: not valid YAML'],
  [`${GOOD}kind: RuleSet`, 'rules.yaml:7: the key "kind" is given twice'],
  [`${GOOD}"\\e[2J": 1`, '["\\u001b[2J"]: unknown key'],
])('bad file %# gets a clear error', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test.each([
  ['namespaces: [team, kube-system]', 'namespaces[1]: no rule applies in kube-system'],
  ['namespaces: [ours]', 'namespaces[0]: no rule applies in ours'],
  ['namespaces: [a]\n    excludeNamespaces: [a]', 'namespaces[0]: a is in excludeNamespaces too'],
])('a rule with %s loads with a warning', (scope, warning) => {
  const { warnings } = loadRules([{ name: 'rules.yaml', text: `${GOOD}    ${scope}\n` }], {
    installNamespace: 'ours',
  });
  expect(warnings).toEqual([expect.stringContaining(`rules.yaml:7: rules[0].${warning}`)]);
});

const exempting = (settings) => ({ setOnce: { fields: ['spec.a'], ...settings } });
const when = (field, ...values) => ({
  setFields: { fields: [{ field: 'spec.a', value: 1, when: [{ field, operator: 'In', values }] }] },
});
const classWhere = (field, value) => ({
  selectClass: { classes: [{ ...widgetClasses.match, where: [{ field, operator: 'In', values: [value] }] }] },
});

test.each([
  [
    'exemptUsers[1]: "system:serviceaccount:ci:*" exempts nobody, since * is no wildcard here; write exemptGroups: ["system:serviceaccounts:ci"]',
    exempting({ exemptUsers: ['jo', 'system:serviceaccount:ci:*'] }),
  ],
  ['["system:serviceaccounts:NAMESPACE"]', exempting({ exemptUsers: ['system:serviceaccount:ci-*:runner'] })],
  ['exemptGroups: ["system:nodes"]', exempting({ exemptUsers: ['system:node:*'] })],
  ['put a group that they share in exemptGroups', exempting({ exemptUsers: ['*@example.com'] })],
  [
    'exemptGroups: ["system:serviceaccounts:ci"]',
    exempting({ exemptGroups: ['system:serviceaccounts:ci:*'] }),
  ],
  ['exemptGroups[0]: "team-*" exempts nobody', exempting({ exemptGroups: ['team-*'] })],
  ['fields[0]: * is no wildcard in the key "a.io/*"', exempting({ fields: ['metadata.labels["a.io/*"]'] })],
  ['except[0]: * is no wildcard in "istio-*"', exempting({ except: ['spec.a[name=istio-*]'] })],
  ['when[0].values[1]: * is no wildcard in "nginx:*"', when('spec.image', 'redis', 'nginx:*')],
  ['values[0]: * is no wildcard in "ssd-*"', classWhere('spec.disk', 'ssd-*')],
  ['field: * is no wildcard in the key "a.io/*"', classWhere('metadata.labels["a.io/*"]', 'x')],
  ['defaultSelector: * is no wildcard in "gold-*"', { selectClass: { defaultSelector: { tier: 'gold-*' } } }],
])('a name that looks like a pattern loads with the warning %s', (warning, rule) => {
  expect(rules(rule).warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  exempting({
    exemptUsers: ['system:serviceaccount:ci:runner'],
    exemptGroups: ['system:serviceaccounts:ci'],
  }),
  exempting({ fields: ['spec.rules[host=*.example.com].http', 'spec.list[*].name'] }),
  when('rules[*].verbs[*]', '*'),
])('exact names, and a * where Kubernetes stores one, draw no warning: case %#', (rule) => {
  expect(rules(rule).warnings).toEqual([]);
});

test.each([
  ['the cluster is immutable', 1],
  ['an immutable field', 1],
  ['the cluster cannot be changed', 0],
])('the setOnce message %j draws %d warnings about Flux', (message, count) => {
  const { warnings } = rules({ setOnce: { fields: ['spec.a'], message } });
  expect(warnings).toEqual(
    Array(count).fill(expect.stringContaining('setOnce.message: Flux with force deletes')),
  );
});
