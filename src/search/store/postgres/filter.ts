import type { Criteria } from '../../query/criteria.js';
import { SENTINEL } from '../../query/tokens.js';
import type { Phrase } from '../../query/words.js';
import { sourceId, type Selection } from '../store.js';
import { MAX_INDEXED_BYTES, OVERSIZE_TOKEN } from './schema.js';

/** The values of one statement. No text of a query is ever part of its SQL. */
export class SqlParameters {
  readonly all: unknown[] = [];

  /** What stands for a value in the SQL. */
  bind(value: unknown): string {
    return `$${this.all.push(value)}`;
  }
}

/** The IDs of the stored sources, by `sourceId`. */
export type SourceIds = ReadonlyMap<string, number>;

/** Whether the word index has anything to say of a query. */
export function usesTokens({ phrases, oneOf, noneOf }: Criteria): boolean {
  return phrases.length + oneOf.length + noneOf.length > 0;
}

/**
 * What follows `FROM` to give the matches as `o`, with their sources as `s`. The order of words is left to `inOrder`,
 * and without the index, all about tokens is left to `hasTokens`.
 */
export function candidatesSql(
  selection: Selection,
  ids: SourceIds,
  values: SqlParameters,
  usesIndex = true,
): string {
  const { criteria, namespaces, statuses, isDeleted } = selection;
  const conditions = [
    visibilitySql(selection, ids, values),
    isDeleted ? `o.expires_at > ${values.bind(Date.now())}` : 'o.expires_at IS NULL',
  ];
  if (namespaces.length > 0)
    conditions.push(`o.namespace = ANY(${values.bind(namespaces.filter(hasNoNul))})`);
  if (statuses.length > 0) conditions.push(`o.status = ANY(${values.bind(statuses)})`);
  let rows = 'objects';
  if (usesIndex && usesTokens(criteria)) {
    // The offset keeps the planner from any other index, with which it would have to split each object's words again.
    rows = `(SELECT ctid, * FROM objects WHERE ${tokenIndexSql(criteria, values)} OFFSET 0)`;
    conditions.push(
      `CASE WHEN octet_length(o.tokens) < ${MAX_INDEXED_BYTES} THEN true ELSE ${tokenScanSql(criteria, values)} END`,
    );
  }
  return `${rows} o JOIN sources s ON s.id = o.source WHERE ${conditions.join(' AND ')}`;
}

/** The condition that the words of each phrase stand in a row, if any has several. It reads the tokens of `o`. */
export function phraseOrderSql({ phrases }: Criteria, values: SqlParameters): string | undefined {
  const several = phrases.filter(({ words }) => words.length > 1);
  return several.length > 0
    ? `${TOKENS_SQL} LIKE ALL(${values.bind(several.map(likePatternOf))})`
    : undefined;
}

/** PostgreSQL's texts cannot hold NUL, so no stored one does. */
function hasNoNul(text: string): boolean {
  return !text.includes('\0');
}

/**
 * PostgreSQL multiplies out each scope's sources, namespaces and names into keys, which keeps that work off our thread.
 * Only a name can hold a slash, and it comes last, so each key means one thing.
 */
function visibilitySql({ scopes }: Selection, ids: SourceIds, values: SqlParameters): string {
  // Many scopes may share one list of sources.
  const lists = new Set(scopes.map(({ sources }) => sources));
  const idsOf = new Map(
    [...lists].map((list) => [list, list.flatMap((source) => ids.get(sourceId(source)) ?? [])]),
  );
  const rows = scopes.map(({ sources, namespaces, names }) => ({
    sources: idsOf.get(sources) ?? [],
    namespaces: namespaces?.map(({ name, tenant }) => `${name}/${tenant}`),
    names: names?.filter(hasNoNul),
  }));
  function inScopesSql(hasNamespaces: boolean, hasNames: boolean): string {
    const matching = rows.filter(
      ({ namespaces, names }) => !!namespaces === hasNamespaces && !!names === hasNames,
    );
    if (matching.length === 0) return 'false';
    const columns = [
      'o.source',
      ...(hasNamespaces ? ['o.namespace, o.tenant'] : []),
      ...(hasNames ? ['o.name'] : []),
    ];
    const parts = ['sources', ...(hasNamespaces ? ['namespaces'] : []), ...(hasNames ? ['names'] : [])];
    return `concat_ws('/', ${columns.join()}) IN (SELECT concat_ws('/', ${parts.map((list) => `${list}.part`).join()})
      FROM json_to_recordset(${values.bind(JSON.stringify(matching))}) scope (sources integer[], namespaces text[], names text[]),
        ${parts.map((list) => `unnest(scope.${list}) ${list} (part)`).join()})`;
  }
  const whole = rows.flatMap(({ sources, namespaces, names }) => (namespaces || names ? [] : sources));
  const namespaces = new Set(scopes.flatMap((scope) => scope.namespaces ?? []).map(({ name }) => name));
  const inNamespaceSql = namespaces.size > 0 ? `o.namespace = ANY(${values.bind([...namespaces])})` : 'false';
  return `(o.source = ANY(${values.bind(whole)}) OR ${inScopesSql(false, true)}
    OR ${inNamespaceSql} AND (${inScopesSql(true, false)} OR ${inScopesSql(true, true)}))`;
}

// Words and tokens hold no quote, backslash, percent sign or underscore, so each stays one text in what follows.

/** The condition that the word index answers. */
export function tokenIndexSql({ phrases, oneOf, noneOf }: Criteria, values: SqlParameters): string {
  const anyOf = (tokens: string[]): string => `(${tokens.map((token) => `'${token}'`).join(' | ')})`;
  const wanted = [
    ...phrases.map(({ words, isPrefix }) => `'${words.join("' & '")}'${isPrefix ? ':*' : ''}`),
    ...oneOf.map(anyOf),
  ].join(' & ');
  const unwanted = noneOf.length > 0 ? ` & !${anyOf(noneOf)}` : '';
  return `words(tokens) @@ ${values.bind(`${wanted || `'${SENTINEL}'`}${unwanted} | '${OVERSIZE_TOKEN}'`)}::tsquery`;
}

const TOKENS_SQL = "(o.tokens || ' ')";

function likePatternOf({ words, isPrefix }: Phrase): string {
  return `% ${words.join(' ')}${isPrefix ? '' : ' '}%`;
}

/** The condition that `o` meets all the criteria that tokens can tell, by reading them. */
export function tokenScanSql({ phrases, oneOf, noneOf }: Criteria, values: SqlParameters): string {
  const anyTokenSql = (tokens: string[]): string =>
    `${TOKENS_SQL} LIKE ANY(${values.bind(tokens.map((token) => `% ${token} %`))})`;
  return [
    `${TOKENS_SQL} LIKE ALL(${values.bind(phrases.map(likePatternOf))})`,
    ...oneOf.map(anyTokenSql),
    `NOT ${anyTokenSql(noneOf)}`,
  ].join(' AND ');
}
