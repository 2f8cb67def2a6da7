import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Makes the folder that holds all of a run's temporary files, and removes it afterwards. Both tiers share one. */
export default function setup() {
  const folder = (process.env.KUBE_USHER_SCRATCH ??= mkdtempSync(join(tmpdir(), 'kube-usher-')));
  return () => rm(folder, { recursive: true, force: true });
}
