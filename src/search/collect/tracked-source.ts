import { messageOf, ReportedError } from '../../base/errors.js';
import type { ServedResource } from '../../cluster/discovery.js';
import { resourceName } from '../../kubernetes/objects.js';
import type { SourceStatus, SourceKey } from '../store/store.js';
import type { Progress } from './collection-runner.js';
import { abandonedStatusOf, type SourceStatusCache } from './source-status-cache.js';

/** A word of the command line in one cluster, among the other words. */
export interface SourceOptions {
  cluster: string;
  resourceArg: string;
  sources: SourceStatusCache;
  retainMs: number;
  isWatched: boolean;
  /** The resources that a word has taken in this cluster, since two words may mean one. */
  claimedResources: Set<string>;
  /** Whether some word of this cluster goes by that resource or word. */
  isRequested: (resource: string) => boolean;
  onProgress: (progress: Progress) => void;
  /** The word has turned out to mean what another does. */
  onRedundant: () => void;
}

/** How a whole list came out. */
type ListOutcome = { state: 'current'; objects: number } | { state: 'absent'; message: string };

const LISTING_REASON = 'its first list has not ended';

/** What one word stands for in one cluster, and whether its rows are current. It keeps its `Origin` true, and tells of changes. */
export class TrackedSource {
  #key: SourceKey;
  #outcome: ListOutcome = { state: 'current', objects: 0 };
  #hasClaimed = false;
  #isUnreachable = false;
  /** The stored source that the word is taken for until the cluster has said, as it was. */
  readonly #assumedStatus?: SourceStatus;

  constructor(private readonly options: SourceOptions) {
    const { cluster, resourceArg, sources, isWatched } = options;
    this.#key = {
      cluster,
      resource: sources.findByResourceArg(cluster, resourceArg)?.resource ?? resourceArg,
    };
    this.#assumedStatus = this.status;
    const { confirmedAt, stale: wasStale } = this.#assumedStatus ?? {};
    // A run with --once that is killed leaves the rows as good as they were.
    const stale =
      isWatched || !confirmedAt
        ? { since: wasStale?.since ?? confirmedAt ?? Date.now(), reason: LISTING_REASON }
        : wasStale;
    sources.update(this.#key, { isWatched, stale, expiresAt: undefined });
  }

  get key(): SourceKey {
    return this.#key;
  }

  get status(): SourceStatus | undefined {
    return this.options.sources.get(this.#key);
  }

  /** From here on it goes by the resource's own name. */
  async resolveTo(served: ServedResource): Promise<void> {
    const { cluster, sources, claimedResources, isRequested, isWatched, onRedundant } = this.options;
    const [old, key] = [this.#key, { cluster, resource: resourceName(served) }];
    const isRenamed = key.resource !== old.resource;
    const isRedundant = claimedResources.has(key.resource) && (isRenamed || !this.#hasClaimed);
    [this.#key, this.#hasClaimed] = [key, !isRedundant];
    if (!isRedundant) {
      claimedResources.add(key.resource);
      const { group, kind, resource, singular, shortNames, namespaced } = served;
      const since = sources.get(key)?.confirmedAt ?? sources.get(old)?.stale?.since ?? Date.now();
      sources.update(key, {
        served: { group, kind, resource, singular, shortNames, namespaced },
        ...(isRenamed && { isWatched, stale: { since, reason: LISTING_REASON }, expiresAt: undefined }),
      });
    }
    if (isRenamed) this.#abandon(old);
    // A cluster's pin goes with its last source, so the new one is stored before a word is dropped.
    await sources.save(key);
    for (const unresolved of sources.unresolvedFor(cluster, served))
      if (!isRequested(unresolved.resource)) await sources.drop(unresolved);
    if (isRedundant) onRedundant();
  }

  /** A whole list is stored. The first one is as far back as deletions need to be heard of. */
  markListed(outcome: ListOutcome, resourceVersion: string): void {
    // A resource that is yet to come is looked for again and again, which is no news.
    const mustReport = outcome.state === 'current' || this.#outcome.state === 'current';
    this.#outcome = outcome;
    this.confirm(this.status?.heardUpTo ?? resourceVersion, mustReport);
  }

  /** Its rows are current. */
  confirm(heardUpTo?: string, mustReport = false): void {
    const changes = { confirmedAt: Date.now(), stale: undefined, ...(heardUpTo && { heardUpTo }) };
    if (!this.status?.stale && !mustReport) this.options.sources.update(this.#key, changes);
    else this.#updateAndReport(changes, { ...this.#key, ...this.#outcome });
  }

  /** The cluster does not answer, though this source's watch has not noticed. */
  markUnreachable(error: unknown): void {
    if (this.status?.stale) return;
    this.fail(error);
    this.#isUnreachable = true;
  }

  /** The cluster answers again. A watch that has not failed meanwhile goes on from where it was. */
  markReachable(): void {
    if (this.#isUnreachable) this.confirm();
  }

  fail(error: unknown): void {
    this.#isUnreachable = false;
    // Any other error is a fault of ours, and its message may quote an object.
    const reason =
      error instanceof ReportedError
        ? messageOf(error)
        : `a fault in kube-usher (${error instanceof Error ? error.name : typeof error})`;
    const { stale, confirmedAt = Date.now() } = this.status ?? {};
    if (stale?.reason === reason && this.options.isWatched) return;
    this.#updateAndReport(
      { stale: { since: stale?.since ?? confirmedAt, reason } },
      { ...this.#key, state: 'failed', message: reason },
    );
  }

  /** What cannot be stored now is stored by the collector's next round. */
  #updateAndReport(changes: Partial<SourceStatus>, progress: Progress): void {
    const { sources, onProgress } = this.options;
    sources.save(sources.update(this.#key, changes)).catch(() => undefined);
    onProgress(progress);
  }

  /** Lets go of a resource that the word does not mean after all. `--once` leaves it as it was. */
  #abandon(old: SourceKey): void {
    const { sources, isRequested, isWatched, retainMs } = this.options;
    const status = sources.get(old);
    if (!status?.served || isRequested(old.resource)) return;
    sources.update(old, isWatched ? abandonedStatusOf(status, retainMs) : { ...this.#assumedStatus });
  }
}
