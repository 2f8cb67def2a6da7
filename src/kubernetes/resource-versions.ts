/** Whether one resourceVersion comes before another. Those of an aggregated API may not be numbers, and then have no order. */
export function isOlderVersion(version: string, other: string): boolean {
  return /^\d+ \d+$/.test(`${version} ${other}`) && BigInt(version) < BigInt(other);
}
