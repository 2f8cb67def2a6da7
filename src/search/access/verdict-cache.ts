/** How long the result of a TokenReview or SubjectAccessReview is cached. */
const VERDICT_TTL_MS = 10_000;
/**
 * A verdict used this close to its expiry is renewed in the background, so that an active caller does not wait for the
 * home cluster.
 */
const RENEW_BEFORE_EXPIRY_MS = 4000;
const MAX_VERDICTS = 10_000;

interface Entry<Verdict> {
  expiresAt: number;
  verdict: Promise<Verdict>;
  isRenewing?: boolean;
}

/**
 * Creates a cache that keeps each verdict for ten seconds from when it was requested. Concurrent callers share a
 * pending request, and failures are not cached.
 */
export function verdictCache<Verdict>(): (key: string, review: () => Promise<Verdict>) => Promise<Verdict> {
  const verdicts = new Map<string, Entry<Verdict>>();
  // Renewals run one at a time, since nobody waits for them.
  let renewals = Promise.resolve();

  async function renew(key: string, old: Entry<Verdict>, review: () => Promise<Verdict>): Promise<void> {
    if (old.expiresAt <= performance.now()) return;
    const entry = { expiresAt: performance.now() + VERDICT_TTL_MS, verdict: review() };
    await entry.verdict;
    if (verdicts.get(key) === old && verdicts.delete(key)) verdicts.set(key, entry);
  }

  return (key, review) => {
    // Evict from the front: the map's insertion order is roughly the order of expiry.
    for (const [oldest, { expiresAt }] of verdicts) {
      if (expiresAt > performance.now() && verdicts.size < MAX_VERDICTS) break;
      verdicts.delete(oldest);
    }
    const known = verdicts.get(key);
    if (known && known.expiresAt > performance.now()) {
      if (!known.isRenewing && known.expiresAt - performance.now() < RENEW_BEFORE_EXPIRY_MS) {
        known.isRenewing = true;
        // If a renewal fails, the verdict expires as usual, and the next query sends its own review.
        renewals = renewals.then(() => renew(key, known, review)).catch(() => undefined);
      }
      return known.verdict;
    }
    const entry = { expiresAt: performance.now() + VERDICT_TTL_MS, verdict: review() };
    verdicts.delete(key);
    verdicts.set(key, entry);
    entry.verdict.catch(() => verdicts.get(key) === entry && verdicts.delete(key));
    return entry.verdict;
  };
}
