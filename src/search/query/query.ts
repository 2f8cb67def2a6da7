import { InputError } from '../../base/errors.js';
import { quote, didYouMean } from '../../base/text.js';
import { parseSelectorExpressions, type SelectorExpression } from '../../kubernetes/selector-text.js';
import { readCursor, SORTS, type Cursor, type Sort } from './cursor.js';
import { STATUSES, type Status } from './status.js';
import { readTerm, type SearchTerm } from './terms.js';

const FACETS = ['cluster', 'namespace', 'resource', 'status'] as const;
/** A property by which matches can be grouped and counted. */
export type Facet = (typeof FACETS)[number];

/** The limits on a single query. docs/search.md gives the reasons. */
export const QUERY_LIMITS = {
  terms: 16,
  termLength: 1024,
  words: 64,
  prefixes: 4,
  requirements: 32,
  filterValues: 100,
  rows: 1000,
  pageBytes: 8 * 2 ** 20,
  timeoutMs: 5000,
};
const DEFAULT_ROWS = 100;

/**
 * A parsed search query. An object must meet every condition. An empty list of clusters, namespaces, resources or
 * statuses means no restriction.
 */
export interface Query {
  terms: SearchTerm[];
  selector: SelectorExpression[];
  clusters: string[];
  namespaces: string[];
  resources: string[];
  statuses: Status[];
  isDeleted: boolean;
  facets: Facet[];
  sort: Sort;
  limit: number;
  after?: Cursor;
}

const PARAMETERS = [
  'q',
  'labelSelector',
  'cluster',
  'namespace',
  'resource',
  'status',
  'deleted',
  'facet',
  'sort',
  'limit',
  'continue',
];

/** Parses the parameters of `GET /search`. Throws an `InputError` if one is invalid or exceeds a limit. */
export function readQuery(parameters: URLSearchParams): Query {
  for (const name of parameters.keys())
    if (!PARAMETERS.includes(name))
      throw new InputError(`there is no parameter ${quote(name)}${didYouMean(name, PARAMETERS)}`);
  const all = (name: string): string[] =>
    requireAtMost(QUERY_LIMITS.filterValues, `values of ${name}`, parameters.getAll(name));
  const one = (name: string): string | undefined =>
    requireAtMost(1, `value of ${name}`, parameters.getAll(name))[0];
  const sort = requireOneOf(SORTS, 'sort', one('sort') ?? 'name');
  const token = one('continue');
  return {
    terms: readTerms(parameters.getAll('q')),
    selector: readSelector(all('labelSelector')),
    clusters: all('cluster'),
    namespaces: all('namespace'),
    resources: all('resource'),
    statuses: all('status').map((status) => requireOneOf(STATUSES, 'status', status)),
    isDeleted: ['true', '1', ''].includes(
      requireOneOf(['true', 'false', '1', '0', ''], 'deleted', one('deleted') ?? 'false'),
    ),
    facets: all('facet').map((facet) => requireOneOf(FACETS, 'facet', facet)),
    sort,
    limit: readLimit(one('limit') ?? String(DEFAULT_ROWS)),
    after: token ? readCursor(token, sort) : undefined,
  };
}

function requireAtMost<Item>(limit: number, what: string, items: Item[]): Item[] {
  if (items.length > limit) throw new InputError(`a query may have at most ${limit} ${what}`);
  return items;
}

function requireOneOf<Choice extends string>(
  choices: readonly Choice[],
  name: string,
  value: string,
): Choice {
  const choice = choices.find((each) => each === value);
  if (choice === undefined)
    throw new InputError(`${name} cannot be ${quote(value)}${didYouMean(value, choices.filter(Boolean))}`);
  return choice;
}

function readTerms(texts: string[]): SearchTerm[] {
  const { terms: maxTerms, termLength, words, prefixes } = QUERY_LIMITS;
  if (texts.some(({ length }) => length > termLength))
    throw new InputError(`a term may have at most ${termLength} characters`);
  // An empty term and `*` match everything, so they are dropped.
  const terms = requireAtMost(maxTerms, 'terms', texts)
    .filter((text) => text !== '' && text !== '*')
    .map(readTerm);
  const phrases = terms.filter((term) => 'words' in term);
  requireAtMost(
    words,
    'words',
    phrases.flatMap((phrase) => phrase.words),
  );
  requireAtMost(
    prefixes,
    'terms that end in *',
    phrases.filter(({ isPrefix }) => isPrefix),
  );
  return terms;
}

function readSelector(texts: string[]): SelectorExpression[] {
  try {
    const expressions = texts.filter((text) => /[^ \t\r\n]/.test(text)).flatMap(parseSelectorExpressions);
    requireAtMost(
      QUERY_LIMITS.filterValues,
      'values',
      expressions.flatMap(({ values = [] }) => values),
    );
    return requireAtMost(QUERY_LIMITS.requirements, 'requirements', expressions);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`in the label selector: ${error.message}`) : error;
  }
}

function readLimit(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text) && Number(text) <= QUERY_LIMITS.rows) return Number(text);
  throw new InputError(`limit must be a whole number from 1 to ${QUERY_LIMITS.rows}`);
}
