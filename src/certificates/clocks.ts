import { randomUUID } from 'node:crypto';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ApiClient } from '../cluster/client.js';
import type { Secret } from '../kubernetes/wire.js';

// Servers that share certificates must share a clock too, or each undoes what another wrote.

/** A Secret, and the time by the API server, which is who judges our certificates. */
export async function getWithServerTime(
  client: ApiClient,
  path: string,
): Promise<{ secret: Secret; now: number }> {
  let now = NaN;
  const secret = await client.get<Secret>(path, { onHeaders: ({ date = '' }) => (now = Date.parse(date)) });
  return { secret, now: Number.isNaN(now) ? Date.now() : now };
}

/** The time that a folder's file system gives a new file. Where none can be made, our own. */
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
