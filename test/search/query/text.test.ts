import { describe, expect, it } from 'vitest';
import { QUERY_LIMITS, readQuery } from '../../../src/search/query/query.js';
import { pageFrom, storedIndex, widget } from '../../support/stored-index.js';
import { describeOnSqlite } from '../../support/stores.js';
import { textSuite } from './text-suite.js';

describeOnSqlite('a term is always text', textSuite);

describe('a query at a limit is read, and one past it is refused', () => {
  const repeated = (name, value) => (count) => Array(count).fill([name, value]);
  it.each([
    ['terms', repeated('q', 'a')],
    ['termLength', (count) => ({ q: 'a'.repeat(count) })],
    ['words', (count) => ({ q: 'a.'.repeat(count) })],
    ['prefixes', repeated('q', 'a*')],
    ['requirements', (count) => ({ labelSelector: Array(count).fill('a').join() })],
    ['filterValues', repeated('namespace', 'a')],
    ['filterValues', (count) => ({ labelSelector: `a in (${Array(count).fill('b').join()})` })],
    ['rows', (limit) => ({ limit })],
  ])('%s', async (name, parametersFor) => {
    const limit = QUERY_LIMITS[name];
    const { store } = await storedIndex([widget('one')]);
    expect(await pageFrom(store, parametersFor(limit))).toMatchObject({ continue: null });
    expect(() => readQuery(new URLSearchParams(parametersFor(limit + 1)))).toThrow(String(limit));
    await store.close();
  });
});
