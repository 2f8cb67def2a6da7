import { mapAtMost } from '../../base/map-at-most.js';
import { FULL_SIGHT, wantedOrigins, type Sight } from '../answer.js';
import type { Query } from '../query/query.js';
import type { Grant, Origin } from '../store/store.js';
import { isRecent, type ClusterAccess } from './cluster-access.js';
import { covers, grantFinder, type GrantFinder } from './grants.js';
import { REVIEWS_AT_ONCE, type Caller, type Decision, type Home } from './home.js';
import { reviewNamespaces, type NamespaceReview } from './namespace-reviews.js';
import { listOf, subjectOf, type Action } from './rbac.js';

// Who sees what. docs/search-security.md has the same rules in words.

const SEARCH_CLUSTER: Action = { verb: 'search', group: 'kube-usher.dev', resource: 'clusters' };
const NO_SIGHT: Sight = { grants: [], isTold: false };
// An API server's own words may name any object, so they go only to those who see the whole source.
const UNCONFIRMED = "its RBAC has not been confirmed, so nothing of it is shown; the index's log says why";
const BEHIND = "it is not current; the index's log says why";

/** Who decides what a caller sees: the home, and each cluster's RBAC. */
export interface Authorities {
  home: Pick<Home, 'name' | 'decide'>;
  accessOf: (cluster: string) => ClusterAccess | undefined;
}

/** What the home has said of a caller: by cluster of the verb `search`, and by resource of listing it cluster-wide. */
interface HomeDecisions {
  searching: ReadonlyMap<string, Decision>;
  listing: ReadonlyMap<string, Decision>;
}

/**
 * What a caller may see of each source. The home cluster is asked about all of them, whichever the query names, so that
 * neither its failure nor its delay tells which clusters and resources exist. RBAC is read when `sightOf` is first called.
 */
export async function sightFor(
  caller: Caller,
  query: Query,
  origins: readonly Origin[],
  authorities: Authorities,
): Promise<{ sightOf: (origin: Origin) => Sight; warnings: string[] }> {
  const { home } = authorities;
  const clusters = new Set([home.name, ...origins.map(({ cluster }) => cluster)]);
  const listings = new Map(origins.flatMap(({ served }) => (served ? [[nameOf(served), served]] : [])));
  const [searching, listing] = await Promise.all([
    decisions([...clusters], async (cluster) => [
      cluster,
      await home.decide(caller, SEARCH_CLUSTER, cluster),
    ]),
    decisions([...listings], async ([name, served]) => [name, await home.decide(caller, listOf(served))]),
  ]);

  const before = new CallerRights(caller, authorities, { searching, listing });
  const within = query.namespaces.length > 0 ? query.namespaces : undefined;
  let atHome: GrantFinder | undefined;
  const wanted = new Set(
    wantedOrigins(origins, query).map(({ cluster, resource }) => cluster === home.name && resource),
  );
  const restricted = origins.flatMap((origin) => {
    const { cluster, resource, served } = origin;
    if (cluster !== home.name || !served || before.seesAll(origin)) return [];
    return {
      action: listOf(served),
      isNamespaced: served.namespaced,
      hasDoubtedGrants: listing.get(nameOf(served)) === 'denied' && wanted.has(resource),
      grants: () =>
        (atHome ??= grantFinder(authorities.accessOf(cluster), subjectsOf(caller, true), within))(
          listOf(served),
          served.namespaced,
        ),
    };
  });
  const { reviews, warnings } = await reviewNamespaces(home, caller, restricted, query.namespaces);
  const rights = new CallerRights(caller, authorities, { searching, listing }, reviews);
  return { sightOf: (origin) => rights.sightOf(origin), warnings };
}

/** Combines the home's decisions on one caller with RBAC, which it reads once for each cluster. */
class CallerRights {
  readonly #finders = new Map<string, GrantFinder>();
  readonly #home: string;
  readonly #accessOf: Authorities['accessOf'];
  #searchGrants?: Grant[];

  constructor(
    private readonly caller: Caller,
    { home, accessOf }: Authorities,
    private readonly decided: HomeDecisions,
    private readonly reviews: readonly NamespaceReview[] = [],
  ) {
    [this.#home, this.#accessOf] = [home.name, accessOf];
  }

  sightOf(origin: Origin): Sight {
    if (this.seesAll(origin)) return FULL_SIGHT;
    const access = this.#accessOf(origin.cluster);
    const byRbac = this.#rbacGrants(origin);
    const undenied = this.#decisionOn(origin) === 'denied' ? [] : byRbac;
    const reviewed = this.#reviewedGrants(origin, isCurrent(access) ? byRbac : []);
    if (undenied.length > 0 && !isCurrent(access)) {
      const since = access?.confirmedAt || performance.timeOrigin;
      return { grants: reviewed, isTold: true, stale: { since, reason: UNCONFIRMED } };
    }
    const grants = [...undenied, ...reviewed];
    if (grants.length === 0) return NO_SIGHT;
    if (grants.some((grant) => covers(grant))) return FULL_SIGHT;
    return { grants, isTold: true, stale: origin.stale && { since: origin.stale.since, reason: BEHIND } };
  }

  /** Whether the home's word, or the verb `search`, gives the caller a whole source. */
  seesAll(origin: Origin): boolean {
    const decision = this.#decisionOn(origin);
    return decision !== 'denied' && (this.#allows(decision) || this.#maySearch(origin.cluster));
  }

  /** What the last known RBAC grants of a source, whether or not it is current. */
  #rbacGrants({ cluster, served }: Origin): Grant[] {
    return served ? this.#finderFor(cluster)(listOf(served), served.namespaced) : [];
  }

  #decisionOn({ cluster, served }: Origin): Decision | undefined {
    return cluster === this.#home && served ? this.decided.listing.get(nameOf(served)) : undefined;
  }

  /** A cached allowance by RBAC would outlive its binding, so it counts only while we cannot read RBAC ourselves. */
  #allows(decision?: Decision): boolean {
    return decision === 'allowed' || (decision === 'by-rbac' && !isCurrent(this.#accessOf(this.#home)));
  }

  #maySearch(cluster: string): boolean {
    const decision = this.decided.searching.get(cluster);
    if (decision === 'denied') return false;
    if (this.#allows(decision)) return true;
    if (!isCurrent(this.#accessOf(this.#home))) return false;
    this.#searchGrants ??= grantFinder(
      this.#accessOf(this.#home),
      subjectsOf(this.caller, true),
      [],
    )(SEARCH_CLUSTER, false);
    return this.#searchGrants.some((grant) => covers(grant, undefined, cluster));
  }

  /** The parts of a source that the home has allowed one by one. Each reaches only its namespace's present life. */
  #reviewedGrants({ cluster, served }: Origin, byRbac: readonly Grant[]): Grant[] {
    if (cluster !== this.#home || !served) return [];
    const known = this.#accessOf(cluster)?.feeds.namespaces;
    return this.reviews.flatMap(({ action, namespace, name, decision }) => {
      if (nameOf(action) !== nameOf(served)) return [];
      const isBound = decision === 'by-rbac' && byRbac.some((grant) => covers(grant, namespace, name));
      if (!isBound && !this.#allows(decision)) return [];
      const names = name === undefined ? undefined : [name];
      if (namespace === undefined) return { names };
      const tenant = known && isRecent(known) ? known.facts.get(namespace)?.uid : undefined;
      return tenant === undefined ? [] : { namespaces: [{ name: namespace, tenant }], names };
    });
  }

  #finderFor(cluster: string): GrantFinder {
    const finder =
      this.#finders.get(cluster) ??
      grantFinder(this.#accessOf(cluster), subjectsOf(this.caller, cluster === this.#home));
    this.#finders.set(cluster, finder);
    return finder;
  }
}

function isCurrent(access?: ClusterAccess): boolean {
  return access !== undefined && isRecent(access);
}

function nameOf({ group, resource }: Omit<Action, 'verb'>): string {
  return `${resource}.${group}`;
}

async function decisions<Question>(
  questions: Question[],
  ask: (question: Question) => Promise<[string, Decision]>,
): Promise<Map<string, Decision>> {
  return new Map(await mapAtMost(REVIEWS_AT_ONCE, questions, ask));
}

/** A name that begins with `system:` means something only in the cluster that gave it. */
function subjectsOf({ name, groups }: Caller, isHome: boolean): string[] {
  const counts = (each: string): boolean => isHome || !each.startsWith('system:');
  return [
    ...[name].filter(counts).map((user) => subjectOf('User', user)),
    ...groups.filter(counts).map((group) => subjectOf('Group', group)),
  ];
}
