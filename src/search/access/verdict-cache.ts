/** How long the home cluster's word on a token or a right is taken. */
const VERDICT_TTL_MS = 10_000;
/** A verdict that is used with less than this left is asked for again, so that a busy caller never waits for the home. */
const RENEW_BEFORE_EXPIRY_MS = 4000;
const MAX_VERDICTS = 10_000;

interface Entry<Verdict> {
  expiresAt: number;
  verdict: Promise<Verdict>;
  isRenewing?: boolean;
}

/** Remembers answers for ten seconds from when each was asked for. Callers share one that is pending, and no failure is kept. */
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
    // They are in about the order in which they expire.
    for (const [oldest, { expiresAt }] of verdicts) {
      if (expiresAt > performance.now() && verdicts.size < MAX_VERDICTS) break;
      verdicts.delete(oldest);
    }
    const known = verdicts.get(key);
    if (known && known.expiresAt > performance.now()) {
      if (!known.isRenewing && known.expiresAt - performance.now() < RENEW_BEFORE_EXPIRY_MS) {
        known.isRenewing = true;
        // If a renewal fails, the verdict expires, and the next query meets the failure itself.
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
