import { expect } from 'vitest';
import { customKind, widgetClasses } from '../support/kinds.js';

/** A marker that must never be logged. It is in the values and user-chosen keys of requests and looked-up objects. */
export const MARK = 'hush';
const classes = [widgetClasses.match];
const selector = { classSelector: { matchLabels: { [MARK]: MARK } } };
const strays = Object.fromEntries(
  Array.from({ length: 1001 }, (_, index) => [`a.io/${MARK}${index}`, 'true']),
);
const many = Array.from({ length: 40 }, (_, index) => `spec.${'x'.repeat(300)}${index}`);
const listLabels = { copyToLabels: { fields: [{ field: 'spec.refs[*]', label: 'a.io/' }] } };
const owner = { apiVersion: 'v1', kind: 'Node', name: MARK, uid: MARK };

export const stories = [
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
  {
    rule: { rewriteImages: { prefixes: [{ from: 'docker.io', to: `${MARK}.example.com` }] } },
    spec: { template: { spec: { containers: [{ name: MARK, image: MARK }] } } },
    paths: ['spec.template.spec.containers[*].image'],
  },
  {
    rule: { setFields: { fields: [{ field: 'spec.list[*]', remove: true }] } },
    spec: { list: [MARK] },
    paths: ['spec.list[*]'],
  },
  {
    rule: {
      description: MARK,
      require: { message: MARK, fields: [{ field: 'spec.list[*].v', operator: 'NotIn', values: [MARK] }] },
    },
    phase: 'validate',
    spec: { list: [{ name: MARK, v: MARK }] },
    reason: 'fails spec.list[*].v',
  },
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
