import { FULL_SIGHT, type Sight } from '../answer.js';
import type { Origin } from '../store/store.js';
import type { ClusterAccess } from './cluster-access.js';
import type { Caller, Decision, Home } from './home.js';
import { subjectOf, type Action } from './rbac.js';

// Who sees what. docs/search-security.md has the same rules in words.

/** RBAC that has not been confirmed for this long grants nothing. */
const MAX_RBAC_AGE_MS = 5 * 60_000;
const SEARCH_CLUSTER: Action = { verb: 'search', group: 'kube-usher.dev', resource: 'clusters' };
const NO_SIGHT: Sight = { grants: [], isTold: false };

export interface Authorities {
  home: Pick<Home, 'name' | 'decide'>;
  accessOf: (cluster: string) => ClusterAccess | undefined;
}

/** What a caller may see of each source, for the length of one query. */
export function sightFor(
  caller: Caller,
  { home, accessOf }: Authorities,
): (origin: Origin) => Promise<Sight> {
  const now = Date.now();
  const isCurrent = (access?: ClusterAccess): access is ClusterAccess =>
    access !== undefined && now - access.confirmedAt < MAX_RBAC_AGE_MS;
  const atHome = accessOf(home.name);
  // A cached allowance by RBAC would outlive its binding, so it counts only while we cannot read RBAC ourselves.
  const allows = (decision: Decision): boolean =>
    decision === 'allowed' || (decision === 'by-rbac' && !isCurrent(atHome));
  const searchable = isCurrent(atHome)
    ? atHome.grantsFor(subjectsOf(caller, true), SEARCH_CLUSTER, false)
    : undefined;

  async function maySearch(cluster: string): Promise<boolean> {
    const decision = await home.decide(caller, SEARCH_CLUSTER, searchable ? '' : cluster);
    if (decision === 'denied') return false;
    return allows(decision) || (searchable?.some(({ name = cluster }) => name === cluster) ?? false);
  }

  return async ({ cluster, served }) => {
    const isHome = cluster === home.name;
    const listing = served && ({ verb: 'list', group: served.group, resource: served.resource } as const);
    const [decision, isSearchable] = await Promise.all([
      isHome && listing ? home.decide(caller, listing) : ('no-opinion' as const),
      maySearch(cluster),
    ]);
    if (decision === 'denied') return NO_SIGHT;
    if (isSearchable || allows(decision)) return FULL_SIGHT;

    const access = accessOf(cluster);
    const grants = listing
      ? (access?.grantsFor(subjectsOf(caller, isHome), listing, served.namespaced) ?? [])
      : [];
    if (!access || grants.length === 0) return NO_SIGHT;
    const { confirmedAt: since, problem } = access;
    const reason = `its RBAC has not been confirmed, so nothing of it is shown${problem ? `: ${problem}` : ''}`;
    return isCurrent(access)
      ? { grants, isTold: true }
      : { grants: [], isTold: true, stale: { since, reason } };
  };
}

/** A name that begins with `system:` means something only in the cluster that gave it. */
function subjectsOf({ name, groups }: Caller, isHome: boolean): string[] {
  const counts = (each: string): boolean => isHome || !each.startsWith('system:');
  return [
    ...[name].filter(counts).map((user) => subjectOf('User', user)),
    ...groups.filter(counts).map((group) => subjectOf('Group', group)),
  ];
}
