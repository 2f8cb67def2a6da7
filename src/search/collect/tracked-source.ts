import { messageOf, ReportedError } from '../../base/errors.js';
import type { ServedResource } from '../../cluster/discovery.js';
import { resourceName } from '../../kubernetes/objects.js';
import type { Origin, SourceKey } from '../store/store.js';
import type { Progress } from './collecting.js';
import { abandoned, type Origins } from './origins.js';

/** A word of the command line in one cluster, among the other words. */
export interface SourceOptions {
  cluster: string;
  word: string;
  origins: Origins;
  retainMs: number;
  isWatched: boolean;
  /** The resources that a word has taken in this cluster, since two words may mean one. */
  taken: Set<string>;
  /** Whether some word of this cluster goes by that resource or word. */
  isFollowed: (resource: string) => boolean;
  onProgress: (progress: Progress) => void;
  /** The word has turned out to mean what another does. */
  onRedundant: () => void;
}

/** How a whole list came out. */
type Outcome = { state: 'current'; objects: number } | { state: 'absent'; message: string };

const LISTING = 'its first list has not ended';

/** What one word stands for in one cluster, and whether its rows are current. It keeps its `Origin` true, and tells of changes. */
export class TrackedSource {
  #key: SourceKey;
  #outcome: Outcome = { state: 'current', objects: 0 };
  #hasTaken = false;
  #isSuspected = false;
  /** The stored source that the word is taken for until the cluster has said, as it was. */
  readonly #guess?: Origin;

  constructor(private readonly options: SourceOptions) {
    const { cluster, word, origins, isWatched } = options;
    this.#key = { cluster, resource: origins.named(cluster, word)?.resource ?? word };
    this.#guess = this.origin;
    const { confirmedAt, stale: wasStale } = this.#guess ?? {};
    // A run with --once that is killed leaves the rows as good as they were.
    const stale =
      isWatched || !confirmedAt
        ? { since: wasStale?.since ?? confirmedAt ?? Date.now(), reason: LISTING }
        : wasStale;
    origins.update(this.#key, { isWatched, stale, expiresAt: undefined });
  }

  get key(): SourceKey {
    return this.#key;
  }

  get origin(): Origin | undefined {
    return this.options.origins.get(this.#key);
  }

  /** From here on it goes by the resource's own name. */
  async take(served: ServedResource): Promise<void> {
    const { cluster, origins, taken, isFollowed, isWatched, onRedundant } = this.options;
    const [old, key] = [this.#key, { cluster, resource: resourceName(served) }];
    const isRenamed = key.resource !== old.resource;
    const isRedundant = taken.has(key.resource) && (isRenamed || !this.#hasTaken);
    [this.#key, this.#hasTaken] = [key, !isRedundant];
    if (!isRedundant) {
      taken.add(key.resource);
      const { group, kind, resource, singular, shortNames, namespaced } = served;
      const since = origins.get(key)?.confirmedAt ?? origins.get(old)?.stale?.since ?? Date.now();
      origins.update(key, {
        served: { group, kind, resource, singular, shortNames, namespaced },
        ...(isRenamed && { isWatched, stale: { since, reason: LISTING }, expiresAt: undefined }),
      });
    }
    if (isRenamed) this.#leave(old);
    // A cluster's pin goes with its last source, so the new one is stored before a word is dropped.
    await origins.save(key);
    for (const word of origins.wordsFor(cluster, served))
      if (!isFollowed(word.resource)) await origins.drop(word);
    if (isRedundant) onRedundant();
  }

  /** A whole list is stored. The first one is as far back as deletions need to be heard of. */
  listed(outcome: Outcome, resourceVersion: string): void {
    // A resource that is yet to come is looked for again and again, which is no news.
    const isNews = outcome.state === 'current' || this.#outcome.state === 'current';
    this.#outcome = outcome;
    this.confirm(this.origin?.heardUpTo ?? resourceVersion, isNews);
  }

  /** Its rows are current. */
  confirm(heardUpTo?: string, isNews = false): void {
    const changes = { confirmedAt: Date.now(), stale: undefined, ...(heardUpTo && { heardUpTo }) };
    if (!this.origin?.stale && !isNews) this.options.origins.update(this.#key, changes);
    else this.#tell(changes, { ...this.#key, ...this.#outcome });
  }

  /** The cluster does not answer, though this source's watch has not noticed. */
  suspect(error: unknown): void {
    if (this.origin?.stale) return;
    this.fail(error);
    this.#isSuspected = true;
  }

  /** The cluster answers again. A watch that has not failed meanwhile goes on from where it was. */
  recover(): void {
    if (this.#isSuspected) this.confirm();
  }

  fail(error: unknown): void {
    this.#isSuspected = false;
    // Any other error is a fault of ours, and its message may quote an object.
    const reason =
      error instanceof ReportedError
        ? messageOf(error)
        : `a fault in kube-usher (${error instanceof Error ? error.name : typeof error})`;
    const { stale, confirmedAt = Date.now() } = this.origin ?? {};
    if (stale?.reason === reason && this.options.isWatched) return;
    this.#tell(
      { stale: { since: stale?.since ?? confirmedAt, reason } },
      { ...this.#key, state: 'failed', message: reason },
    );
  }

  /** What cannot be stored now is stored by the collector's next round. */
  #tell(changes: Partial<Origin>, progress: Progress): void {
    const { origins, onProgress } = this.options;
    origins.save(origins.update(this.#key, changes)).catch(() => undefined);
    onProgress(progress);
  }

  /** Lets go of a resource that the word does not mean after all. `--once` leaves it as it was. */
  #leave(old: SourceKey): void {
    const { origins, isFollowed, isWatched, retainMs } = this.options;
    const origin = origins.get(old);
    if (!origin?.served || isFollowed(old.resource)) return;
    origins.update(old, isWatched ? abandoned(origin, retainMs) : { ...this.#guess });
  }
}
