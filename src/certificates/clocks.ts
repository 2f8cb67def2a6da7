import { randomUUID } from 'node:crypto';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ApiClient } from '../cluster/client.js';
import type { Secret } from '../kubernetes/wire.js';

// Servers that share certificates must share a clock too, or each would replace what another just issued.

/**
 * Gets a Secret and the API server's time, from the `Date` header or else the local clock. The API server is what
 * verifies our certificates, so its clock is the one that counts.
 */
export async function getWithServerTime(
  client: ApiClient,
  path: string,
): Promise<{ secret: Secret; now: number }> {
  let now = NaN;
  const secret = await client.get<Secret>(path, { onHeaders: ({ date = '' }) => (now = Date.parse(date)) });
  return { secret, now: Number.isNaN(now) ? Date.now() : now };
}

/** Reads the file system's clock from the mtime of a temporary file. Falls back to the local clock on failure. */
export function readFileSystemTime(directory: string): number {
  const probe = join(directory, `.kube-usher-${randomUUID()}`);
  try {
    writeFileSync(probe, '', { flag: 'wx' });
    const { mtimeMs } = statSync(probe);
    rmSync(probe);
    return mtimeMs;
  } catch {
    return Date.now();
  }
}
