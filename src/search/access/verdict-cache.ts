/** How long the home cluster's word on a token or a right is taken. */
const VERDICT_MS = 10_000;
const MAX_VERDICTS = 10_000;

/** Remembers answers for ten seconds from when each was asked for. Callers share one that is pending, and no failure is kept. */
export function verdictCache<Verdict>(): (key: string, ask: () => Promise<Verdict>) => Promise<Verdict> {
  const verdicts = new Map<string, { until: number; verdict: Promise<Verdict> }>();
  return (key, ask) => {
    // They are in the order in which they expire.
    for (const [oldest, { until }] of verdicts) {
      if (until > performance.now() && verdicts.size < MAX_VERDICTS) break;
      verdicts.delete(oldest);
    }
    const known = verdicts.get(key);
    if (known) return known.verdict;
    const entry = { until: performance.now() + VERDICT_MS, verdict: ask() };
    verdicts.set(key, entry);
    entry.verdict.catch(() => verdicts.get(key) === entry && verdicts.delete(key));
    return entry.verdict;
  };
}
