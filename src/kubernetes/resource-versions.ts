/**
 * Checks whether one resourceVersion is older than another. Returns false if either is not a number, as can happen with
 * an aggregated API, since such versions have no order.
 */
export function isOlderVersion(version: string, other: string): boolean {
  return /^\d+ \d+$/.test(`${version} ${other}`) && BigInt(version) < BigInt(other);
}
