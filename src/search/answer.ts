import { createYielder } from '../base/yielder.js';
import { matchesResourceArg } from '../kubernetes/resource-names.js';
import { criteriaFor } from './query/criteria.js';
import { writeCursor } from './query/cursor.js';
import { QUERY_LIMITS, type Facet, type Query } from './query/query.js';
import { yieldAndCheckDeadline, type QueryDeadline } from './query/timeout.js';
import { ScopeBuilder } from './scope-builder.js';
import type { Grant, Matches, SourceStatus, Row, StoreReader } from './store/store.js';

/** What one caller may see of one source. */
export interface Visibility {
  grants: Grant[];
  /** Whether the caller may learn that the source exists, and that it is stale. */
  mayKnowItExists: boolean;
  /** Why the caller may get less than they are entitled to. If set, it replaces the source's own staleness. */
  stale?: SourceStatus['stale'];
}

/** Access to a whole source. Anyone who reads the database directly has this for every source. */
export const FULL_VISIBILITY: Visibility = { grants: [{}], mayKnowItExists: true };

/** What a query needs in order to run: the store, the sources, the caller's visibility and the deadline. */
export interface QueryContext extends QueryDeadline {
  store: Pick<StoreReader, 'find'>;
  sources: readonly SourceStatus[];
  visibilityOf: (source: SourceStatus) => Visibility;
  /** Warnings for the answer that say why `visibilityOf` may grant less than the caller is entitled to. */
  warnings?: readonly string[];
}

/** A watched source that has not been confirmed for this long has lost its collector, and is reported as stale. */
const STALE_AFTER_MS = 5 * 60_000;

/**
 * One page of an answer. The JSON is a Buffer, because an 8 MiB string can take twice that in memory and is slow to
 * encode.
 */
export interface Answer {
  json: Buffer;
  items: number;
  /** The `continue` token that `json` contains, or null on the last page. */
  next: string | null;
}

/** Answers a query with one page. Each object's stored JSON is copied into the answer without being parsed. */
export async function answerQuery(query: Query, context: QueryContext): Promise<Answer> {
  const { store, sources, visibilityOf, deadline, signal } = context;
  const now = Date.now();
  const [visibilities, scopeBuilder] = [new Map<SourceStatus, Visibility>(), new ScopeBuilder()];
  const yieldIfDue = createYielder(() => yieldAndCheckDeadline(context));
  for (const source of wantedSources(sources, query)) {
    const visibility = visibilityOf(source);
    visibilities.set(source, visibility);
    scopeBuilder.add(source, visibility.grants);
    await yieldIfDue();
  }
  const { scopes, warnings } = scopeBuilder.build(query.namespaces);
  warnings.push(...(context.warnings ?? []));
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
    stale: [...visibilities].flatMap(([source, { mayKnowItExists, stale = stalenessOf(source, now) }]) =>
      mayKnowItExists && stale
        ? [
            {
              cluster: source.cluster,
              resource: source.resource,
              since: formatTimestamp(stale.since),
              reason: stale.reason,
            },
          ]
        : [],
    ),
    ...(warnings.length > 0 && { warnings }),
  };
  const parts: (string | Uint8Array)[] = [
    '{"items":[',
    ...rows.flatMap((row, index) => [`${index > 0 ? ',' : ''}${itemJsonPrefix(row)}`, row.json, '}']),
    `],${JSON.stringify(rest).slice(1)}\n`,
  ];
  const bytes: Uint8Array[] = [];
  for (const part of parts) {
    bytes.push(typeof part === 'string' ? Buffer.from(part) : part);
    await yieldIfDue();
  }
  return { json: Buffer.concat(bytes), items: rows.length, next: rest.continue };
}

/** Returns the sources that a query selects, sorted by cluster and resource. */
export function wantedSources(sources: readonly SourceStatus[], query: Query): SourceStatus[] {
  const now = Date.now();
  return withResolvedNames(sources).filter((source) => isWanted(source, query, now));
}

/**
 * Fills in the resource names of unresolved sources. A cluster that has never answered has only the resource argument,
 * such as `deploy`, so the names are borrowed from a cluster that has resolved it.
 */
function withResolvedNames(sources: readonly SourceStatus[]): SourceStatus[] {
  const named = sources.map((source) => {
    const sibling = source.served
      ? undefined
      : sources.find(({ served }) => served && matchesResourceArg(source.resource, served));
    return sibling ? { ...source, resource: sibling.resource, served: sibling.served } : source;
  });
  const keyOf = ({ cluster, resource }: SourceStatus): string => `${cluster} ${resource}`;
  return named.sort((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
}

function isWanted(
  { cluster, resource, served, expiresAt = Infinity }: SourceStatus,
  query: Query,
  now: number,
): boolean {
  const matchesResource = (name: string): boolean =>
    name === resource || (served !== undefined && matchesResourceArg(name, served));
  return (
    (query.clusters.length === 0 || query.clusters.includes(cluster)) &&
    (query.resources.length === 0 || query.resources.some(matchesResource)) &&
    // An expired source can still have deleted rows, which expire on their own schedule.
    (query.isDeleted || expiresAt > now)
  );
}

function stalenessOf(
  { stale, isWatched, confirmedAt = 0 }: SourceStatus,
  now: number,
): SourceStatus['stale'] {
  if (stale || !isWatched || now - confirmedAt < STALE_AFTER_MS) return stale;
  return { since: confirmedAt, reason: 'nothing is keeping it current' };
}

function totalsBy(facet: Facet, counts: Matches['counts']): Record<string, number> {
  const totals = new Map<string, number>();
  for (const { [facet]: value, count } of counts)
    if (typeof value === 'string') totals.set(value, (totals.get(value) ?? 0) + count);
  return Object.fromEntries([...totals].sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** Returns the start of an item's JSON, up to and including `"object":`. */
function itemJsonPrefix({ cluster, resource, status, deletedAt }: Row): string {
  const fieldsJson = JSON.stringify({
    cluster,
    resource,
    status,
    deletedAt: deletedAt === null ? null : formatTimestamp(deletedAt),
  });
  return `${fieldsJson.slice(0, -1)},"object":`;
}

/** Formats a time as Kubernetes does: RFC 3339 in UTC, with whole seconds. */
function formatTimestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');
}
