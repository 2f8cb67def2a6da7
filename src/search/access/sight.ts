import { mapAtMost } from '../../base/map-at-most.js';
import { FULL_SIGHT, type Sight } from '../answer.js';
import type { Origin } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import type { Caller, Decision, Home } from './home.js';
import { subjectOf, type Action } from './rbac.js';

// Who sees what. docs/search-security.md has the same rules in words.

/** RBAC that has not been confirmed for this long grants nothing. */
const MAX_RBAC_AGE_MS = 5 * 60_000;
const SEARCH_CLUSTER: Action = { verb: 'search', group: 'kube-usher.dev', resource: 'clusters' };
/** Each takes a connection, and a fleet's worth of handshakes takes seconds. */
const REVIEWS_AT_ONCE = 16;
const NO_SIGHT: Sight = { grants: [], isTold: false };
// An API server's own words may name any object, so they go only to those who see the whole source.
const UNCONFIRMED = "its RBAC has not been confirmed, so nothing of it is shown; the index's log says why";
const BEHIND = "it is not current; the index's log says why";

/** Who decides what a caller sees: the home, and each cluster's RBAC. */
export interface Authorities {
  home: Pick<Home, 'name' | 'decide'>;
  accessOf: (cluster: string) => ClusterAccess | undefined;
}

/**
 * What a caller may see of each source. The home cluster is asked about all of them, whatever the query names, so that
 * neither its failure nor its delay tells which clusters and resources exist.
 */
export async function sightFor(
  caller: Caller,
  origins: readonly Origin[],
  { home, accessOf }: Authorities,
): Promise<(origin: Origin) => Sight> {
  const clusters = new Set([home.name, ...origins.map(({ cluster }) => cluster)]);
  const listings = new Map(origins.flatMap(({ served }) => (served ? [[nameOf(served), served]] : [])));
  const [searching, listing] = await Promise.all([
    decisions([...clusters], async (cluster) => [
      cluster,
      await home.decide(caller, SEARCH_CLUSTER, cluster),
    ]),
    decisions([...listings], async ([name, served]) => [name, await home.decide(caller, listOf(served))]),
  ]);

  // A cached allowance by RBAC would outlive its binding, so it counts only while we cannot read RBAC ourselves.
  const allows = (decision?: Decision): boolean =>
    decision === 'allowed' || (decision === 'by-rbac' && !isCurrent(accessOf(home.name)));

  function maySearch(cluster: string): boolean {
    const [decision, atHome] = [searching.get(cluster), accessOf(home.name)];
    if (decision === 'denied') return false;
    if (allows(decision)) return true;
    const grants = isCurrent(atHome) ? atHome.grantsFor(subjectsOf(caller, true), SEARCH_CLUSTER, false) : [];
    return grants.some(({ name = cluster }) => name === cluster);
  }

  return (origin) => {
    const { cluster, served } = origin;
    const isHome = cluster === home.name;
    const decision = isHome && served ? listing.get(nameOf(served)) : undefined;
    if (decision === 'denied') return NO_SIGHT;
    if (allows(decision) || maySearch(cluster)) return FULL_SIGHT;
    return sightByRbac(origin, subjectsOf(caller, isHome), accessOf(cluster));
  };
}

function sightByRbac({ served, stale }: Origin, subjects: string[], access?: ClusterAccess): Sight {
  if (!served || !access) return NO_SIGHT;
  const grants = access.grantsFor(subjects, listOf(served), served.namespaced);
  if (grants.length === 0) return NO_SIGHT;
  const since = access.confirmedAt || performance.timeOrigin;
  if (!isCurrent(access)) return { grants: [], isTold: true, stale: { since, reason: UNCONFIRMED } };
  if (grants.some(({ name, namespace }) => name === undefined && !namespace)) return FULL_SIGHT;
  return { grants, isTold: true, stale: stale && { since: stale.since, reason: BEHIND } };
}

/** A clock that is set back must not lengthen the five minutes without end. */
function isCurrent(access?: ClusterAccess): access is ClusterAccess {
  return access !== undefined && Math.abs(Date.now() - access.confirmedAt) < MAX_RBAC_AGE_MS;
}

type Resource = Omit<Action, 'verb'>;

function nameOf({ group, resource }: Resource): string {
  return `${resource}.${group}`;
}

function listOf({ group, resource }: Resource): Action {
  return { verb: 'list', group, resource };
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
