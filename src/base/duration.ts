const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const TERM = /(\d{1,9}(?:\.\d{1,9})?)(ms|s|m|h|d)/y;

/** Parses a Kubernetes duration such as `1m30s`, plus `d` for days, into milliseconds. `undefined` means invalid. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  let read = 0;
  TERM.lastIndex = 0;
  for (let term = TERM.exec(text); term; term = TERM.exec(text)) {
    total += Number(term[1]) * (UNIT_MS[term[2] ?? ''] ?? 0);
    read = TERM.lastIndex;
  }
  return read > 0 && read === text.length ? total : undefined;
}
