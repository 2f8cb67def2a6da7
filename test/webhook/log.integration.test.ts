import { afterAll, beforeAll, expect, test } from 'vitest';
import { RULE_TYPES } from '../../src/rules/registry.js';
import { customKind, reviewOf, widgetClasses } from '../support/kinds.js';
import { rulesFlag, scratchFile, startServer, until } from '../support/processes.js';

/** In every value, and every key that is data, of the requests and the looked-up objects. */
const MARK = 'hush';
const classes = [widgetClasses.match];
const selector = { classSelector: { matchLabels: { [MARK]: MARK } } };
const strays = Object.fromEntries(
  Array.from({ length: 1001 }, (_, index) => [`a.io/${MARK}${index}`, 'true']),
);
const many = Array.from({ length: 40 }, (_, index) => `spec.${'x'.repeat(300)}${index}`);
const listLabels = { copyToLabels: { fields: [{ field: 'spec.refs[*]', label: 'a.io/' }] } };
const owner = { apiVersion: 'v1', kind: 'Node', name: MARK, uid: MARK };

const stories = [
  {
    rule: listLabels,
    spec: { refs: [MARK, `${MARK}2`] },
    metadata: { labels: { [`a.io/${MARK}3`]: MARK } },
    paths: ['metadata.labels["a.io/*"]'],
  },
  {
    rule: { copyToLabels: { fields: [{ fromNamespace: 'metadata.labels.team', label: 'team' }] } },
    paths: ['metadata.labels.team'],
  },
  {
    rule: { copyToLabels: { encoding: 'raw', fields: [{ field: 'spec.a', label: 'a' }] } },
    spec: { a: `${MARK} !` },
    reason: 'spec.a cannot be copied to labels',
  },
  {
    rule: listLabels,
    metadata: { labels: strays },
    reason: 'more than 1000 labels start with a.io/; remove them',
  },
  {
    rule: { fillFromOwner: { field: 'spec.node', owner: { group: '', kind: 'Node' }, dropOwner: true } },
    metadata: { ownerReferences: [owner] },
    paths: ['spec.node'],
  },
  {
    rule: { fillFromOwner: { field: 'spec.node', owner: { group: '', kind: 'Node' }, dropOwner: true } },
    metadata: { ownerReferences: [owner] },
    spec: { node: MARK },
    old: { node: MARK },
    paths: ['metadata.ownerReferences'],
  },
  {
    rule: { normalizeName: { suffixFrom: 'spec.id' } },
    name: 'Bad Name',
    spec: { id: MARK },
    request: { options: { kind: 'CreateOptions', fieldManager: 'kubectl-create' } },
    paths: ['metadata.name', 'metadata.annotations["kube-usher.dev/original-name"]'],
  },
  {
    rule: { normalizeName: { action: 'deny' } },
    name: 'Bad Name',
    reason: 'metadata.name is not in normal form',
  },
  {
    rule: { normalizeName: { action: 'deny' } },
    metadata: { generateName: `${MARK} !` },
    reason: 'metadata.generateName is not in normal form',
  },
  {
    rule: {
      setFields: {
        fields: [
          { field: `spec.list[name=${MARK}].copy`, from: 'spec.a' },
          { field: 'spec.env', append: [{ name: MARK, value: MARK }] },
          { field: 'spec.map', value: { [MARK]: MARK } },
        ],
      },
    },
    spec: { a: MARK, list: [{ name: MARK }], env: [{ name: 'a' }] },
    paths: ['spec.list[*].copy', 'spec.env', 'spec.map'],
  },
  { rule: { selectClass: { classes } }, paths: ['spec.classSelector', 'spec.classRef'] },
  {
    rule: { selectClass: { classes, onNoMatch: 'deny' } },
    spec: selector,
    reason: 'the selector is malformed, or matches no class that the claim may have',
  },
  {
    rule: { selectClass: { classes, restrict: true } },
    phase: 'validate',
    spec: selector,
    reason: 'the selector is malformed, or matches no class that the claim may have',
  },
  {
    rule: { selectClass: { classes, restrict: true } },
    phase: 'validate',
    spec: { classRef: { name: `${MARK}2` } },
    reason: 'spec.classRef names an unknown or forbidden class',
  },
  ...[undefined, MARK].map((message) => ({
    rule: { setOnce: { fields: ['spec.map', 'spec.same'], except: ['spec.map.free'], message } },
    phase: 'validate',
    old: { map: { [MARK]: MARK }, same: MARK },
    spec: { map: { [MARK]: `${MARK}2` }, same: MARK },
    reason: 'the update changes spec.map',
  })),
  { rule: { ...listLabels, mode: 'warn' }, spec: { refs: [MARK] } },
  {
    rule: {
      setFields: {
        fields: many.map((field, index) => ({ field: field.replace('x', `y${index}`), value: 1 })),
      },
    },
    paths: [...Array(20).fill(expect.stringMatching(/^.{253}\.\.\.$/)), '...'],
  },
  {
    rule: { setOnce: { fields: many, from: 'create' } },
    phase: 'validate',
    old: {},
    spec: Object.fromEntries(many.map((path) => [path.slice('spec.'.length), MARK])),
    reason: expect.stringMatching(/^.{1000}\.\.\.$/),
  },
].map((story, index) => ({
  ...story,
  id: `story-${index}`,
  kind: customKind('example.com', `Kind${index}`),
}));

let server;
beforeAll(async () => {
  const annotations = { 'kube-usher.dev/default-class-selector': `tier=${MARK}` };
  const items = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { team: MARK }, annotations } },
    widgetClasses.object(MARK, {}, { labels: { tier: MARK } }),
  ];
  server = await startServer([
    '--log-level=debug',
    `--objects=${scratchFile(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }))}`,
    rulesFlag(...stories.map(({ rule, id, kind }) => ({ ...rule, name: id, match: [kind.match] }))),
  ]);
});
afterAll(() => server.stop());

async function lineOf({ id, kind, name = 'a', spec = {}, old, metadata, request, phase = 'mutate' }) {
  const objectWith = (content) => kind.object(name, content, { namespace: 'shop', ...metadata });
  await server.post(`/${phase}`, reviewOf(objectWith(spec), old && objectWith(old), { uid: id, ...request }));
  return until(() => server.reviews().find(({ uid }) => uid === id));
}

test('every rule type has a story', () => {
  expect(RULE_TYPES.filter(({ key }) => !stories.some(({ rule }) => key in rule))).toEqual([]);
});

test.each(stories)('$id logs its paths or its reason, and no value', async (story) => {
  const { id, paths, reason } = story;
  const line = await lineOf(story);
  expect(Object.keys(line.rules)).toEqual([id]);
  expect({ paths: line.paths, reason: line.reason }).toEqual({
    paths,
    reason: typeof reason === 'string' ? `${id}: ${reason}` : reason,
  });
  expect(server.output.stdout + server.output.stderr).not.toContain(MARK);
});

test('the line says who wrote, briefly and as text, and whether it was a dry run', async () => {
  const userInfo = { username: `\u009b${'u'.repeat(9000)}`, groups: [MARK], extra: { token: [MARK] } };
  const line = await lineOf({ ...stories[0], id: 'dry', request: { dryRun: true, userInfo } });
  expect(line).toMatchObject({ dryRun: true, user: `\\u009b${'u'.repeat(252)}...` });
  expect(JSON.stringify(line)).not.toContain(MARK);
  expect(await lineOf({ ...stories[0], id: 'wet' })).toMatchObject({ dryRun: false });
});
