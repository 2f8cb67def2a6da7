import { afterAll, beforeAll, expect, it } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { seededRandom } from '../../support/differential/seeded-random.js';
import { namesIn, pageFrom, storedIndex, widget } from '../../support/stored-index.js';

const TEXTS = {
  plain: 'red green',
  or: 'red OR green',
  near: 'NEAR(red green, 2)',
  not: 'red AND NOT blue',
  column: 'text:blue',
  sql: "'; DROP TABLE objects; --",
  nul: 'before\0after',
  half: 'left\ud800right',
  cjk: '東京都 タワー',
  emoji: 'ship🚀it🇩🇪',
  greek: 'ΟΔΟΣ',
  long: `${'é'.repeat(63)}𠮷tail`,
};
const ODD = [
  ...'"\'-:%_^*(){}[]+,=.\\§\0\n',
  '\ud800',
  '\udc00',
  ' OR ',
  ' NOT ',
  'NEAR',
  '東',
  '🚀',
  'red',
  'spec',
];

export function textSuite(newLocation) {
  let store;
  beforeAll(async () => {
    const deep = JSON.parse(`${'{"a":['.repeat(4900)}"bottom"${']}'.repeat(4900)}`);
    const odd = JSON.parse('{"__proto__": {"": "unnamed"}, "\\u0000": "zero", "a.b": "dotted"}');
    ({ store } = await storedIndex(
      [
        ...Object.entries(TEXTS).map(([name, text]) => widget(name, { text })),
        widget('apart', { list: ['violet', 'indigo'] }, { labels: { 'labelled.example.com/key': 'value' } }),
        widget('deep', deep),
        widget('odd', odd),
        widget('huge', { text: `${'many words '.repeat(130_000)}last`, list: Array(150_000).fill(1) }),
      ],
      {},
      newLocation,
    ));
  });
  afterAll(() => store.close());

  it.each([
    ['red OR green', ['or']],
    ['OR', ['or']],
    ['NOT', ['not']],
    ['red NOT blue', []],
    ['red AND', ['not']],
    ['NEAR(red green)', ['near']],
    ['"red green"', ['near', 'plain']],
    ['red" OR "blue', []],
    ['-blue', ['column', 'not']],
    ['^green', ['near', 'or', 'plain']],
    ['text:red', []],
    ['text:blue', ['column']],
    ['gre%', []],
    ['gr_en', []],
    ['*een', []],
    ['gr*n', []],
    ['red GRE*', ['near', 'plain']],
    ['(', []],
    ['§', []],
    ['§*', []],
    [TEXTS.sql, ['sql']],
    ['before\0after', ['nul']],
    ['after', ['nul']],
    ['spec.text=before\0after', ['nul']],
    ['spec.text=before', []],
    ['left\udc00right', ['half']],
    ['東京都', ['cjk']],
    ['東京*', ['cjk']],
    ['🚀', ['emoji']],
    ['it 🇩🇪', ['emoji']],
    ['οδος', ['greek']],
    [TEXTS.long, ['long']],
    [TEXTS.long.slice(0, -1), []],
    [`${TEXTS.long.slice(0, -1)}*`, ['long']],
    ['violet indigo', []],
    ['indigo violet', []],
    ['labelled.example', ['apart']],
    ['key value', []],
    ['list', []],
    ['bottom', ['deep']],
    ['words last', ['huge']],
    ['spec.list[149999]=1', ['huge']],
    ['spec.__proto__[""]=unnamed', ['odd']],
    ['spec["\\u0000"]=zero', ['odd']],
    ['spec["a.b"]=dotted', ['odd']],
    ['spec.a.b=dotted', []],
  ])('%j finds %j', async (q, names) => {
    expect(namesIn(await pageFrom(store, { q }))).toEqual(names);
  });

  it.each(['q', 'cluster', 'namespace', 'resource', 'labelSelector', 'continue'])(
    'any text as %s gets an answer or a refusal',
    async (name) => {
      for (let round = 0; round < 150; round++) {
        const random = seededRandom(name, round);
        const text = random.times(1, 6, () => random.pick(ODD)).join('');
        const forged = Buffer.from(JSON.stringify(['name', 0, text, text, text, text, text]));
        const value = name === 'continue' ? forged.toString('base64url') : text;
        const outcome = await pageFrom(store, [
          ['q', 'green'],
          [name, value],
        ]).catch((error) => error);
        if (outcome instanceof InputError) expect(['labelSelector', 'continue']).toContain(name);
        else if (['cluster', 'namespace', 'resource'].includes(name)) expect(outcome.items, text).toEqual([]);
        else expect(['near', 'or', 'plain'], text).toEqual(expect.arrayContaining(namesIn(outcome)));
      }
    },
  );
}
