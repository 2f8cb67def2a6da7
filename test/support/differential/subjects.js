import { podPathOf } from '../../../src/kubernetes/pods.js';
import { builtIn, customKind, ownedBy } from '../kinds.js';
import { NUMBER_PAIRS } from '../number-pairs.js';
import { spelled } from './exact-json.js';

// The kinds that random rules are for. Each has a bare object, and fields with the values that they may hold.
// In a path, '*' is every element and [key, value] the elements that have that value.

export const LONG_LIST = 100;

const WORDS = ['x', 'y', 'x', 'y', 'Z_9.z', ''];
const NO_LABELS = ['a b', 'é/ü', 'x\n', '-x', 'n'.repeat(64), 'q"\\'];
const NUMBERS = [
  0,
  1,
  2,
  -3,
  1.5,
  1e-7,
  ...NUMBER_PAIRS.slice(6, 17).map(([text]) => spelled(text)),
  spelled('1.0'),
];
const ELEMENTS = [
  { name: 'p', v: 'x' },
  { name: 'q' },
  { name: 'p', v: 2, w: { z: 1 } },
  { v: 'y' },
  { name: 1 },
];
const STRUCTURES = [
  {},
  [],
  { v: 'x' },
  { v: null, z: [1, 'x'] },
  ['x'],
  [{ name: 'p' }],
  { '~/': spelled('9007199254740993') },
];
const ANYTHING = [WORDS, WORDS, WORDS, WORDS, [true, false, 1, 2], NUMBERS, NO_LABELS, STRUCTURES];
const ODD_KEYS = [
  'a~b',
  'a/b',
  '~1',
  'q"\'\\',
  'é☃😀',
  '__proto__',
  'constructor',
  '0',
  '-',
  '',
  'a.b',
  'in',
];

const steps = (path) => (typeof path === 'string' ? path.split('.') : path);
/** `pools` are lists of values. One is picked first, so that a long one does not crowd out the others. */
export const field = (path, ...pools) => ({ path: steps(path), pools });
const list = (path, elements) => ({
  ...field(path, [[], ...elements.map((one) => [one]), elements.slice(0, 2)]),
  elements,
});
export const under = (start, fields) =>
  fields.map((one) => ({ ...one, path: [...steps(start), ...one.path] }));

export const label = (key) => field(['metadata', 'labels', key], WORDS);
const METADATA = [
  label('tier'),
  label('example.com/team'),
  field(['metadata', 'annotations', 'example.com/note'], WORDS, WORDS, NO_LABELS),
];

export const CONTROLLER = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  name: 'boss',
  uid: 'uid-boss',
  controller: true,
};
export const OWNERS = field('metadata.ownerReferences', [
  [ownedBy('x')],
  [ownedBy('y')],
  [ownedBy('y'), ownedBy('x')],
  [{ ...ownedBy('z'), apiVersion: 'other.example.com/v1' }, ownedBy('x'), { ...ownedBy('x'), uid: 'again' }],
  [ownedBy('long-'.repeat(14) + 'name')],
  [CONTROLLER],
  [CONTROLLER, ownedBy('x')],
]);

const FREE_FORM = [
  ...['a', 'b', 'c', 'map', 'map.v', 'map.deep.v', 'template.v'].map((path) =>
    field(`spec.${path}`, ...ANYTHING),
  ),
  ...[
    ['*', 'v'],
    ['*', 'v'],
    ['*', 'w'],
    ['*', 'w', 'z'],
    ['*', 'name'],
    [0, 'v'],
    [['name', 'p'], 'v'],
    [['name', '1'], 'w'],
    [['v', 'x'], 'w'],
    ['*', 'list', '*', 'v'],
    [['name', 'p'], 'list', '*', 'name'],
  ].map((path) => field(['spec', 'list', ...path], ...ANYTHING)),
  field('spec.words.*', WORDS, WORDS, NO_LABELS, NUMBERS),
  list('spec.list', ELEMENTS),
  list('spec.list.*.list', ELEMENTS),
  list('spec.words', ['x', 'y', 1]),
];

function freeFormSpec(random) {
  const element = (depth) =>
    random.chance(0.1)
      ? random.pick([null, 'x', 1, []])
      : {
          ...random.pick(ELEMENTS),
          list:
            depth > 0
              ? random.maybe(
                  0.5,
                  random.times(0, 2, () => element(0)),
                )
              : undefined,
        };
  if (random.chance(0.04))
    return {
      list: Array.from({ length: random.pick([LONG_LIST, 101, 300, 1200]) }, (_, nth) => ({
        name: `e${nth}`,
        v: `v${nth}`,
      })),
    };
  return random.maybe(0.95, {
    list: random.maybe(
      0.85,
      random.times(0, 3, () => element(1)),
    ),
    words: random.maybe(
      0.5,
      random.times(0, 3, () => random.pick(WORDS)),
    ),
  });
}

function freeForm(name, namespaced) {
  return {
    ...customKind('example.com', name, { namespaced }),
    namespaced,
    isFreeForm: true,
    fields: (random) => [
      ...METADATA,
      ...FREE_FORM,
      ...random
        .some(ODD_KEYS, 2)
        .flatMap((key) => [field(['spec', key], ...ANYTHING), field(['spec', key, key], ...ANYTHING)]),
    ],
    spec: freeFormSpec,
  };
}

const text = (fallback) => ({ type: 'string', default: fallback });
const map = (properties, fallback) => ({ type: 'object', properties, default: fallback });

/** A CRD with nested defaults. The API server applies a nested default only when its parent exists. */
function defaulted(name) {
  const spec = {
    a: text(),
    b: text('x'),
    count: { type: 'integer' },
    map: map({ v: text(), w: text('y'), deep: map({ v: text(), w: text('x') }, {}) }),
    list: { type: 'array', items: map({ name: text(), v: text('y'), w: map({ y: text(), z: text('x') }) }) },
  };
  const elements = [{ name: 'p' }, { name: 'q', v: 'x' }, { w: {} }];
  const texts = [
    'a',
    'b',
    'map.v',
    'map.w',
    'map.deep.v',
    'map.deep.w',
    'list.*.v',
    'list.*.w.y',
    'list.*.w.z',
    'pruned',
  ];
  return {
    ...customKind('example.com', name, { versions: { v1: { spec } } }),
    namespaced: true,
    fields: () => [
      ...METADATA,
      ...texts.map((path) => field(`spec.${path}`, WORDS)),
      field('spec.count', [0, 2, spelled('9007199254740993')]),
      list('spec.list', elements),
    ],
    spec: (random) => ({ list: random.maybe(0.8, random.some(elements, 0, 3)) }),
  };
}

/** The images of a pod, from the top of its spec. */
export const IMAGES = field('containers.*.image', [
  'nginx:1',
  'team/app',
  'localhost/app',
  'index.docker.io/redis',
  'quay.io/team/app',
  'm.io/hub/app',
]);

const POD_FIELDS = [
  field('containers.*.resources.limits.cpu', ['1', '2', '1500m']),
  field('containers.*.resources.requests.cpu', ['100m', '0.5', '1']),
  field('containers.*.imagePullPolicy', ['Always', 'Never']),
  field('containers.*.securityContext.runAsNonRoot', [true, false]),
  field(['containers', ['name', 'web'], 'image'], ['nginx', 'redis', 'redis:7']),
  field('containers.*.workingDir', WORDS),
  field('enableServiceLinks', [true, false]),
  field('activeDeadlineSeconds', [30, 60]),
  field(['nodeSelector', 'example.com/pool'], WORDS),
  field('serviceAccountName', ['x', 'y']),
  list('containers.*.env', [{ name: 'A', value: 'x' }, { name: 'B' }, { name: 'A', value: 'y' }]),
  list('containers.*.ports', [{ containerPort: 80 }, { name: 'https', containerPort: 443 }]),
  list('tolerations', [
    { key: 'batch', operator: 'Exists' },
    { key: 'gpu', value: 'x' },
  ]),
];
const TEMPLATE_FIELDS = [
  ...under(
    'spec.template.spec',
    POD_FIELDS.filter(({ path }) => path[0] !== 'activeDeadlineSeconds'),
  ),
  ...under('spec.template', [label('tier')]),
];

const podSpec = (random) => ({
  containers: random.some(['web', 'cache', 'proxy'], 1, 3).map((name) => ({ name, image: 'nginx' })),
  initContainers: random.maybe(0.5, [{ name: 'init', image: 'nginx' }]),
});
const workloadSpec = (random, more) => ({
  selector: { matchLabels: { app: 'shop' } },
  template: { metadata: { labels: { app: 'shop' } }, spec: { ...podSpec(random), ...more } },
});

function typed(match, fields, spec, namespaced = true) {
  const apiVersion = match.group ? `${match.group}/v1` : 'v1';
  const root = `${match.group ? '/apis' : '/api'}/${apiVersion}`;
  return {
    match,
    apiVersion,
    namespaced,
    pod: podPathOf(match),
    fields: () => [...METADATA, ...fields],
    spec,
    path: (name, namespace) =>
      `${root}${namespaced ? `/namespaces/${namespace}` : ''}/${match.resource}${name ? `/${name}` : ''}`,
  };
}

const WORKLOAD_FIELDS = [
  ...TEMPLATE_FIELDS,
  field('spec.replicas', [0, 1, 3]),
  field('spec.minReadySeconds', [0, 5]),
];

export const SUBJECTS = [
  ...Array.from({ length: 10 }, (_, nth) => freeForm(`Loose${nth}`, true)),
  ...Array.from({ length: 2 }, (_, nth) => freeForm(`Global${nth}`, false)),
  ...Array.from({ length: 2 }, (_, nth) => defaulted(`Defaulted${nth}`)),
  typed(
    builtIn.namespaces,
    [label('stage'), field(['metadata', 'annotations', 'owner'], WORDS, NO_LABELS)],
    () => undefined,
    false,
  ),
  typed(builtIn.pods, under('spec', POD_FIELDS), podSpec),
  typed(builtIn.deployments, WORKLOAD_FIELDS, workloadSpec),
  typed(builtIn.replicaSets, WORKLOAD_FIELDS, workloadSpec),
  typed(
    { group: 'batch', kind: 'CronJob', resource: 'cronjobs' },
    under('spec.jobTemplate', TEMPLATE_FIELDS),
    (random) => ({
      schedule: '0 0 1 1 *',
      jobTemplate: { spec: { template: { spec: { ...podSpec(random), restartPolicy: 'Never' } } } },
    }),
  ),
  {
    ...customKind('example.com', 'Rollout'),
    namespaced: true,
    pod: ['spec', 'worker'],
    fields: () => [...METADATA, ...under('spec.worker.spec', POD_FIELDS)],
    spec: (random) => ({ worker: { spec: podSpec(random) } }),
  },
  typed(
    builtIn.jobs,
    [...TEMPLATE_FIELDS, field('spec.ttlSecondsAfterFinished', [0, 600]), field('spec.backoffLimit', [0, 2])],
    // A selector of its own, since the generated one holds a new UID each time.
    (random) => ({ manualSelector: true, ...workloadSpec(random, { restartPolicy: 'Never' }) }),
  ),
];
