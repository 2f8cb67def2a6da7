const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const TERM = /(\d{1,9}(?:\.\d{1,9})?)(ms|s|m|h|d)/gy;

/** Milliseconds in a duration as Kubernetes writes it (`1m30s`), with `d` for days. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  let read = 0;
  for (const [term, amount, unit = ''] of text.matchAll(TERM)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
    read += term.length;
  }
  return read > 0 && read === text.length ? total : undefined;
}
