import { InputError, loadRules } from '../../../src/index.js';
import { clusters, widgetClasses } from '../kinds.js';
import { parseExact, stringifyExact } from './exact-json.js';
import { field, IMAGES, label, OWNERS, under } from './subjects.js';

// The rules for one kind use only a few of its fields, so that they overlap with each other and with the writes.

const NAMESPACE_PATHS = [
  'metadata.name',
  'metadata.labels.tier',
  'metadata.labels.stage',
  'metadata.annotations.owner',
];
const SELECTORS = [
  { matchLabels: { tier: 'x' } },
  { matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['x', ''] }] },
  { matchExpressions: [{ key: 'tier', operator: 'In', values: ['x', 'y'] }] },
  { matchExpressions: [{ key: 'stage', operator: 'Exists' }] },
  { matchExpressions: [{ key: 'stage', operator: 'DoesNotExist' }] },
];

const EXCLUSIONS = [
  { namespaces: ['g*', 'bare'] },
  { namespaces: ['*'] },
  { names: ['*-0', '*-old-?'] },
  { names: ['r?-new-1'] },
  { users: ['gu?st'] },
  { groups: ['guests', 'no*'] },
  ...SELECTORS.slice(0, 2).map((objectSelector) => ({ objectSelector })),
];

export const rulesFile = (rules) =>
  stringifyExact({ apiVersion: 'kube-usher.dev/v1alpha1', kind: 'RuleSet', rules });
export const loaded = (rules) => loadRules([{ name: 'rules.yaml', text: rulesFile(rules) }]);
export const valueOf = (random, { pools }) => random.pick(random.pick(pools));

function textOf({ path }) {
  const step = (one) => {
    if (Array.isArray(one)) return `[${one.join('=')}]`;
    if (one === '*' || typeof one === 'number') return `[${one}]`;
    return /^[a-z]\w*$/i.test(one) ? `.${one}` : `[${JSON.stringify(one)}]`;
  };
  return path.map(step).join('').slice(1);
}

function copyToLabels({ random, fields, use, name }) {
  const entry = (nth) => {
    const source = random.pick(fields);
    const fallback = random.maybe(0.25, random.pick(['none', 7, true, 'not set']));
    const key = `${random.pick(['', 'example.com/'])}${name}-${nth}`;
    if (source.path.includes('*') || (source.path.some(Array.isArray) && random.chance(0.4))) {
      const prefix = `${name}-${nth}.example.com/`;
      use(field(['metadata', 'labels', prefix + random.pick(['x', 'stray'])], ['true', 'x']));
      return { field: textOf(source), label: prefix, default: fallback };
    }
    use(label(key));
    if (random.chance(0.15))
      return { fromNamespace: random.pick(NAMESPACE_PATHS), label: key, default: fallback };
    return random.chance(0.15) ? textOf(source) : { field: textOf(source), label: key, default: fallback };
  };
  return {
    fields: random.times(1, 3, entry),
    prefix: random.maybe(0.5, `${name}.example.org/`),
    encoding: random.pick([undefined, undefined, undefined, 'safe', 'raw', 'raw', 'sha224']),
    whenUnset: random.maybe(0.3, 'keep'),
  };
}

const holdsWords = ({ pools }) => pools[0].includes('x');

function fillFromOwner({ random, fields, use }) {
  use(OWNERS);
  return {
    field: textOf(random.pick(fields.filter(holdsWords)) ?? label('tier')),
    owner: { group: clusters.match.group, kind: 'Cluster' },
    dropOwner: random.maybe(0.4, true),
  };
}

function normalizeName({ random, fields }) {
  const suffixFrom = random.maybe(0.5, textOf(random.pick(fields)));
  return {
    format: random.maybe(0.5, 'label'),
    maxLength: random.maybe(0.3, 20),
    algorithm: random.maybe(0.2, 'compass'),
    action: random.maybe(0.3, 'deny'),
    when: suffixFrom && random.maybe(0.3, 'always'),
    suffixFrom,
  };
}

const OPERATORS = [
  'Exists',
  'DoesNotExist',
  'DoesNotExist',
  'In',
  'In',
  'NotIn',
  'Gt',
  'Lt',
  'Matches',
  'NotMatches',
];
const GLOBS = ['?*', '*', 'x*', '*x', '?', '*_?.*', '1*', 'x', 'é/*', '*\n', '*:*'];

function requirement(random, fields) {
  const subject = random.pick([...fields, ...fields, OWNERS]);
  const operator = subject.elements && random.chance(0.4) ? 'Contains' : random.pick(OPERATORS);
  const valuesFor = [
    [/In$/, () => random.times(1, 3, () => valueOf(random, subject))],
    [/Contains/, () => random.some(['x', 'y', 1], 1, 2)],
    [/Matches/, () => random.some(GLOBS, 1, 2)],
    [/Gt|Lt/, () => [random.pick([0, 1, 2, '500m', '1500m', '1Ki', 0.5])]],
  ].find(([pattern]) => pattern.test(operator));
  return { field: textOf(subject), operator, values: valuesFor?.[1]() };
}

function requireFields({ random, fields }) {
  // Most tests of an absent field fail, and a denied write shows nothing of the other rules.
  const entry = () => {
    const test = requirement(random, fields);
    const when = random.maybe(0.3, [requirement(random, fields)]);
    return { ...test, when, optional: test.operator === 'Exists' ? undefined : random.maybe(0.8, true) };
  };
  return { fields: random.times(1, 2, entry), message: random.maybe(0.3, 'ask the "platform"\nteam') };
}

function rewriteImages({ random, subject, use }) {
  under([...subject.pod, 'spec'], [IMAGES]).forEach(use);
  const froms = random.some(
    ['docker.io', 'docker.io/library', 'docker.io/team', 'quay.io/team', 'localhost'],
    1,
    2,
  );
  return { prefixes: froms.map((from) => ({ from, to: 'm.io/hub' })) };
}

const SIBLINGS = { containers: 'initContainers', list: 'more' };

/** Repeats the entries for a list's sibling, as for init containers. Now and then one differs in `overwrite`. */
function withSiblingList({ random, fields, subject, use }, entries) {
  const renamed = (text) => text?.replace(/(?<=spec\.)(containers|list)(?=\[[^\d])/, (key) => SIBLINGS[key]);
  const inList = entries.filter((entry) => renamed(entry.field) !== entry.field);
  if (inList.length === 0 || random.chance(0.5)) return entries;
  if (subject.isFreeForm) use(field('spec.more', [[{ name: 'p' }, { v: 'x' }], [{ name: 'q', w: {} }]]));
  for (const { path, pools } of fields) {
    const at = path.findIndex((key, depth) => path[depth - 1] === 'spec' && Object.hasOwn(SIBLINGS, key));
    if (at !== -1 && path[at + 1] === '*') use(field(path.with(at, SIBLINGS[path[at]]), ...pools));
  }
  const repeats = inList.map((entry) => ({
    ...entry,
    field: renamed(entry.field),
    from: renamed(entry.from),
    when: entry.when?.map((test) => ({ ...test, field: renamed(test.field) })),
    overwrite: random.chance(0.25) ? !entry.overwrite : entry.overwrite,
  }));
  return [...inList, ...repeats];
}

function setFields(context) {
  const { random, fields, subject } = context;
  const entry = () => {
    const target = random.pick(fields);
    const common = {
      field: textOf(target),
      overwrite: random.maybe(0.35, true),
      when: random.maybe(
        0.35,
        random.times(1, 2, () => requirement(random, fields)),
      ),
    };
    if (random.chance(0.12)) {
      const elements = target.elements ? random.pick(['', '[*]', '[name=p]', '[name=A]']) : '';
      return { ...common, field: common.field + elements, remove: true };
    }
    if (target.elements && random.chance(0.8))
      return { ...common, [random.chance(0.3) ? 'prepend' : 'append']: random.some(target.elements, 1, 2) };
    const value = valueOf(random, target);
    // A typed field is given only what it can hold.
    const fits = (source) => subject.isFreeForm || typeof source.pools[0][0] === typeof target.pools[0][0];
    const from = random.pick(fields.filter((source) => source !== target && fits(source)));
    if (from && random.chance(0.3)) return { ...common, from: textOf(from), value: random.maybe(0.5, value) };
    if (holdsWords(target) && random.chance(0.2))
      return { ...common, fromNamespace: random.pick(NAMESPACE_PATHS), value: random.maybe(0.5, value) };
    return { ...common, value };
  };
  return { fields: withSiblingList(context, random.times(1, 3, entry)) };
}

function selectClass({ random, use }) {
  const byName = random.chance(0.5);
  const names = ['fast', 'slow', 'unknown', ''];
  const { apiVersion, match } = widgetClasses;
  use(field('spec.classRef', byName ? names : names.map((name) => ({ apiVersion, kind: match.kind, name }))));
  use(
    field('spec.classSelector', [
      {},
      { disk: 'hdd' },
      ...['ssd', 'hdd', 'tape'].map((disk) => ({ matchLabels: { disk } })),
    ]),
  );
  return {
    classes: [match],
    refFormat: byName ? 'name' : undefined,
    selectorField: random.maybe(0.2, null),
    skipIfSet: random.maybe(0.3, ['spec.a']),
    defaultSelector: random.maybe(0.6, { matchLabels: { disk: 'hdd' } }),
    onNoMatch: random.maybe(0.3, 'deny'),
    restrict: random.maybe(0.5, true),
  };
}

function setOnce({ random, fields }) {
  const parentOf = ({ path }) => ({ path: path.slice(0, random.between(1, path.length - 1)) });
  const free = random.maybe(0.35, random.pick(fields.filter(({ path }) => path[0] === 'spec')));
  // A policy takes a rule only if none of its paths goes through a list, so half of the rules have no such path.
  const outsideLists = fields.filter(({ path }) =>
    path.every((step) => typeof step === 'string' && step !== '*'),
  );
  const candidates = outsideLists.length > 0 && random.chance(0.5) ? outsideLists : fields;
  return {
    fields: (free ? [parentOf(free)] : random.some(candidates, 1, 3)).map(textOf),
    except: free && [textOf(free)],
    from: random.maybe(0.35, 'create'),
    exemptUsers: random.maybe(0.2, ['guest']),
    exemptGroups: random.maybe(0.2, ['nobody', 'guests']),
    message: random.maybe(0.3, 'ask the "platform" team'),
  };
}

const TYPES = {
  fillFromOwner,
  normalizeName,
  rewriteImages,
  setFields,
  selectClass,
  copyToLabels,
  setOnce,
  require: requireFields,
};
const WEIGHTS = {
  fillFromOwner: 3,
  normalizeName: 1,
  setFields: 8,
  selectClass: 1,
  copyToLabels: 5,
  setOnce: 5,
  rewriteImages: 5,
  require: 4,
};

function scope({ random, use, namespaces }) {
  const keys = {
    namespaces: random.maybe(0.12, random.some(namespaces, Math.ceil(namespaces.length / 2))),
    excludeNamespaces: random.maybe(0.12, random.some(namespaces, Math.ceil(namespaces.length / 3))),
    namespaceSelector: random.maybe(0.15, random.pick(SELECTORS)),
    objectSelector: random.maybe(0.15, random.pick(SELECTORS)),
    exclude: random.maybe(
      0.2,
      random.times(1, 2, () => Object.assign({}, ...random.some(EXCLUSIONS, 1, 2))),
    ),
    description: random.maybe(0.1, 'See "the wiki"'),
  };
  if (keys.objectSelector || keys.namespaceSelector || keys.exclude)
    ['tier', 'stage'].map(label).forEach(use);
  // With `failurePolicy: Fail` and the server down, every call to the webhook shows as a failed write.
  return { ...keys, ...(random.chance(0.05) && { mode: 'warn', failurePolicy: 'Fail' }) };
}

/** Returns a rule for a kind that has a pod. Half of them use a short name, `$pod` and `$container` where those work. */
function forPods(random, { pod, match }, type, settings) {
  const podTemplate = textOf({ path: ['spec', ...pod.slice(1)] });
  const isCustom = match.group === 'example.com';
  const entry = isCustom ? { ...match, podTemplate } : match;
  if (random.chance(0.5)) return { match: [entry], [type]: settings };
  const start = pod.map((key) => `${key}.`).join('');
  const containers = ['setFields', 'setOnce', 'require'].includes(type)
    ? '"$container'
    : '"$pod.spec.containers[*]';
  const text = stringifyExact(settings)
    .replaceAll(`"${start}spec.containers[*]`, containers)
    .replaceAll(`"${start}spec.`, '"$pod.spec.');
  return { match: [isCustom ? entry : match.resource], [type]: parseExact(text) };
}

function loads(rules) {
  try {
    return Boolean(loaded(rules));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Rules for one kind that load together, and the fields that matter to them. */
export function randomRules(random, subject, namespaces) {
  const all = subject.fields(random);
  // Neighbours in the list are related, such as a limit and its request.
  const start = random.between(0, all.length - 2);
  const fields = [...all.slice(start, start + 2), ...random.some(all, 2, 3)];
  const types = Object.entries(WEIGHTS)
    .filter(
      ([type]) => (type !== 'selectClass' || subject.isFreeForm) && (type !== 'rewriteImages' || subject.pod),
    )
    .flatMap(([type, weight]) => Array(weight).fill(type));
  const rules = [];
  const used = [...fields];
  for (const type of random.times(2, 5, () => random.pick(types))) {
    for (let tries = 0; tries < 10; tries++) {
      const name = `${subject.match.resource}-${rules.length}`;
      const more = [];
      const context = { random, subject, fields, namespaces, name, use: (one) => more.push(one) };
      const settings = TYPES[type](context);
      const typed = subject.pod
        ? forPods(random, subject, type, settings)
        : { match: [subject.match], [type]: settings };
      const rule = { name, ...scope(context), ...typed };
      if (!loads([...rules, rule])) continue;
      rules.push(rule);
      used.push(...more);
      break;
    }
  }
  return { rules, fields: used };
}
