import { spelled } from './differential/exact-json.js';
import { textsIn } from './plain-search.js';

export const NAMESPACES = ['default', 'shop', 'shop-2'];
const LONG = 'x'.repeat(70);
const WORDS = [
  ...'nginx NGINX ngin shop Shop example com web 1 25 250 NEAR OR and NOT'.split(' '),
  ...['Ünïcödé', 'ΟΔΟΣ', 'Привет', '東京', '東京都', '🚀', '𠮷', `${LONG}a`, `${LONG}b`, LONG.slice(0, 64)],
];
const GAPS = [...' .-:/_%^*()"\'\0\n\u001b§+\\', ' OR ', '--', '";'];
const KEYS = [
  'image',
  'name',
  'size',
  'a.b',
  '',
  '__proto__',
  'constructor',
  '0',
  'ключ',
  'with "quote"',
  '\0',
];
const NUMBERS = [
  0,
  3,
  -3,
  1.5,
  ...['9007199254740993', '9007199254740995', '9223372036854775807'].map(spelled),
];
const LABEL_KEYS = ['team', 'example.com/tier', 'rank', 'in'];
const LABEL_VALUES = ['a', 'A', 'web', '', '7', '007', '10', 'in', '9223372036854775807'];

const textFrom = (dice) =>
  dice.times(1, 4, (index) => (index > 0 ? dice.pick(GAPS) : '') + dice.pick(WORDS)).join('');
const scalarFrom = (dice) =>
  dice.chance(0.7) ? textFrom(dice) : dice.pick([...NUMBERS, true, false, '', '3']);
const mapOf = (dice, keys, make) => Object.fromEntries(dice.some(keys, 0, 3).map((key) => [key, make()]));

function valueFrom(dice, depth) {
  if (depth === 0 || dice.chance(0.5)) return dice.chance(0.05) ? null : scalarFrom(dice);
  const child = () => valueFrom(dice, depth - 1);
  return dice.chance(0.4) ? dice.times(0, 3, child) : mapOf(dice, KEYS, child);
}

export function randomObject(dice, kind, name) {
  const labels = () => mapOf(dice, LABEL_KEYS, () => dice.pick(LABEL_VALUES));
  const spec = {
    ...mapOf(dice, KEYS, () => valueFrom(dice, 3)),
    parts: dice.times(0, 3, () => ({ name: dice.pick(['web', 'db', 'a b']), size: dice.pick(NUMBERS) })),
    template: { metadata: { labels: labels() } },
    [dice.pick(['suspend', 'paused'])]: dice.pick([true, false, false, 'true', undefined, undefined]),
  };
  const annotations = mapOf(dice, ['example.com/Owner', 'note'], () => textFrom(dice));
  const conditions = dice
    .some(['Ready', 'Available', 'Other'], 0, 3)
    .map((type) => ({ type, status: dice.pick(['True', 'True', 'False', 'Unknown']) }));
  const finalizers = dice.maybe(0.3, ['example.com/hold']);
  return {
    ...kind.object(name, spec, { labels: labels(), annotations, finalizers }),
    status: { conditions },
  };
}

function randomPhrase(dice, object) {
  const source = dice.chance(0.3) ? object.metadata : object.spec;
  const text = dice.chance(0.7)
    ? dice.pick(textsIn({ [source === object.spec ? 'spec' : 'metadata']: source }))
    : '';
  const whole = text || textFrom(dice);
  const characters = [...dice.pick([whole, whole, whole.toUpperCase(), whole.toLowerCase()])];
  const start = characters.slice(0, dice.between(1, characters.length)).join('');
  const phrase = dice.pick([characters.join(''), characters.join(''), `${start}*`, start, `-${start}`]);
  // A bare `*` is not a search term.
  return phrase === '*' ? randomPhrase(dice, object) : { phrase, text: phrase };
}

function randomField(dice, object) {
  const path = ['spec'];
  let value = object.spec;
  while (typeof value === 'object' && value !== null && Object.keys(value).length > 0) {
    const key = value === object.spec && dice.chance(0.4) ? 'parts' : dice.pick(Object.keys(value));
    const steps = [Number(key), 0, {}, { name: dice.pick(['web', 'db', 'a b']) }];
    path.push(Array.isArray(value) ? dice.pick(steps) : key);
    value = value[key];
  }
  const wanted = typeof value === 'object' || dice.chance(0.15) ? scalarFrom(dice) : value;
  const text = String(wanted).replace(spelled(''), '');
  return { path, value: text, text: `${path.map(stepText).join('').slice(1)}=${text}` };
}

function stepText(step) {
  if (typeof step === 'object') return step.name ? `[name=${JSON.stringify(step.name)}]` : '[*]';
  return typeof step === 'string' && /^\w+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
}

/** Mostly valid, and sometimes broken by a character too many or too few. */
export function randomSelector(dice) {
  const [key, value] = [() => dice.pick(LABEL_KEYS), () => dice.pick(LABEL_VALUES)];
  const gap = () => dice.pick(['', '', ' ', '\t']);
  const list = () => `${gap()}(${dice.times(0, 3, () => gap() + value()).join()})`;
  const requirement = () =>
    dice.pick([
      () => dice.pick(['', '!', '! ']) + key(),
      () => key() + gap() + dice.pick(['=', '==', '!=']) + gap() + value(),
      () => `${key()} ${dice.pick(['in', 'notin'])}${list()}`,
      () =>
        key() +
        gap() +
        dice.pick(['>', '<']) +
        dice.pick(['7', '08', '9223372036854775806', '9223372036854775808', '-1', '']),
    ])();
  const text = dice.times(1, 2, requirement).join(`,${gap()}`);
  if (dice.chance(0.7)) return text;
  const at = dice.between(0, text.length);
  return text.slice(0, at) + dice.pick(['', ...',()!= "*%東\u00a0\v']) + text.slice(at + dice.between(0, 1));
}

/** A query whose terms come from one of the rows, so that most find something. */
export function randomQuery(dice, rows) {
  const { object } = dice.pick(rows);
  const filters = dice
    .some(['cluster', 'namespace', 'resource', 'status'], 0, 2)
    .map((name) => [
      name,
      dice.times(1, 3, () =>
        name !== 'status' && dice.chance(0.1) ? textFrom(dice) : dice.pick(rows)[name],
      ),
    ]);
  return {
    terms: dice.times(0, 2, () => dice.pick([randomPhrase, randomField])(dice, object)),
    filters,
    sort: dice.pick(['name', 'age', 'changed']),
    facets: dice.chance(0.5) ? dice.some(['cluster', 'namespace', 'resource', 'status'], 1, 4) : [],
    limit: dice.pick([3, 20, 100]),
  };
}

export function parametersOf({ terms, filters, sort, facets, limit }) {
  return [
    ...terms.map(({ text }) => ['q', text]),
    ...filters.flatMap(([name, values]) => values.map((value) => [name, value])),
    ...facets.map((facet) => ['facet', facet]),
    ...Object.entries({ sort, limit }),
  ];
}
