import { timeSliced } from '../base/time-slices.js';
import { isNameFor } from '../cluster/resolve-resource.js';
import { criteriaFor } from './query/criteria.js';
import { writeCursor } from './query/cursor.js';
import { QUERY_LIMITS, type Facet, type Query } from './query/query.js';
import { pause, type QueryEnd } from './query/timeout.js';
import { ScopeBuilder } from './scopes.js';
import type { Grant, Matches, Origin, Row, StoreReader } from './store/store.js';

/** What one caller may see of one source. */
export interface Sight {
  grants: Grant[];
  /** Whether they may know that it exists, and is stale. */
  isTold: boolean;
  /** Why they get less than they may have a right to. */
  stale?: Origin['stale'];
}

/** For whoever can read the database. */
export const FULL_SIGHT: Sight = { grants: [{}], isTold: true };

/** Where one query is answered from, for whom, and by when. */
export interface Asking extends QueryEnd {
  store: Pick<StoreReader, 'find'>;
  origins: readonly Origin[];
  sightOf: (origin: Origin) => Sight;
  /** Why `sightOf` may give less than the caller has a right to. */
  warnings?: readonly string[];
}

/** A source that should be watched and has not been confirmed for this long has lost its collector. */
const MAX_SILENCE_MS = 5 * 60_000;

/** One page of an answer. Its JSON is bytes, since a text of 8 MiB may take twice that and is slow to encode. */
export interface Answer {
  json: Buffer;
  items: number;
  /** The `continue` of the JSON. */
  next: string | null;
}

/** Answers a query. Objects are put in as they are stored. */
export async function answerQuery(query: Query, asking: Asking): Promise<Answer> {
  const { store, origins, sightOf, deadline, signal } = asking;
  const now = Date.now();
  const [seen, granted] = [new Map<Origin, Sight>(), new ScopeBuilder()];
  const takeTurns = timeSliced(() => pause(asking));
  for (const origin of wantedOrigins(origins, query)) {
    const sight = sightOf(origin);
    seen.set(origin, sight);
    granted.add(origin, sight.grants);
    await takeTurns();
  }
  const { scopes, warnings } = granted.build(query.namespaces);
  warnings.push(...(asking.warnings ?? []));
  const criteria = criteriaFor(query.terms, query.selector);
  const { namespaces, statuses, isDeleted, sort, after, facets } = query;
  const { rows, hasMore, counts }: Matches =
    criteria && scopes.length > 0
      ? await store.find({
          ...{ scopes, criteria, namespaces, statuses, isDeleted, sort, after, facets, deadline, signal },
          maxRows: query.limit,
          maxBytes: QUERY_LIMITS.pageBytes,
        })
      : { rows: [], hasMore: false, counts: [] };

  const last = hasMore ? rows.at(-1) : undefined;
  const rest = {
    facets: Object.fromEntries(query.facets.map((facet) => [facet, totalsBy(facet, counts)])),
    continue: last ? writeCursor(last.cursor, query.sort) : null,
    stale: [...seen].flatMap(([origin, { isTold, stale = stalenessOf(origin, now) }]) =>
      isTold && stale
        ? [
            {
              cluster: origin.cluster,
              resource: origin.resource,
              since: timestamp(stale.since),
              reason: stale.reason,
            },
          ]
        : [],
    ),
    ...(warnings.length > 0 && { warnings }),
  };
  const parts: (string | Uint8Array)[] = [
    '{"items":[',
    ...rows.flatMap((row, index) => [`${index > 0 ? ',' : ''}${itemStart(row)}`, row.json, '}']),
    `],${JSON.stringify(rest).slice(1)}\n`,
  ];
  const bytes: Uint8Array[] = [];
  for (const part of parts) {
    bytes.push(typeof part === 'string' ? Buffer.from(part) : part);
    await takeTurns();
  }
  return { json: Buffer.concat(bytes), items: rows.length, next: rest.continue };
}

/** The sources that a query asks for, in the order of their names. */
export function wantedOrigins(origins: readonly Origin[], query: Query): Origin[] {
  const now = Date.now();
  return withSiblingsNames(origins).filter((origin) => isWanted(origin, query, now));
}

/** A cluster that never answered has only the word that was asked for. Another cluster may have said what it means. */
function withSiblingsNames(origins: readonly Origin[]): Origin[] {
  const named = origins.map((origin) => {
    const sibling = origin.served
      ? undefined
      : origins.find(({ served }) => served && isNameFor(origin.resource, served));
    return sibling ? { ...origin, resource: sibling.resource, served: sibling.served } : origin;
  });
  const keyOf = ({ cluster, resource }: Origin): string => `${cluster} ${resource}`;
  return named.sort((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
}

function isWanted(
  { cluster, resource, served, expiresAt = Infinity }: Origin,
  query: Query,
  now: number,
): boolean {
  const isCalled = (word: string): boolean =>
    word === resource || (served !== undefined && isNameFor(word, served));
  return (
    (query.clusters.length === 0 || query.clusters.includes(cluster)) &&
    (query.resources.length === 0 || query.resources.some(isCalled)) &&
    // A deleted row has an expiry of its own.
    (query.isDeleted || expiresAt > now)
  );
}

function stalenessOf({ stale, isWatched, confirmedAt = 0 }: Origin, now: number): Origin['stale'] {
  if (stale || !isWatched || now - confirmedAt < MAX_SILENCE_MS) return stale;
  return { since: confirmedAt, reason: 'nothing is keeping it current' };
}

function totalsBy(facet: Facet, counts: Matches['counts']): Record<string, number> {
  const totals = new Map<string, number>();
  for (const { [facet]: value, count } of counts)
    if (typeof value === 'string') totals.set(value, (totals.get(value) ?? 0) + count);
  return Object.fromEntries([...totals].sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** An item's JSON up to its object. */
function itemStart({ cluster, resource, status, deletedAt }: Row): string {
  const head = JSON.stringify({
    cluster,
    resource,
    status,
    deletedAt: deletedAt === null ? null : timestamp(deletedAt),
  });
  return `${head.slice(0, -1)},"object":`;
}

/** As Kubernetes writes a time. */
function timestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');
}
