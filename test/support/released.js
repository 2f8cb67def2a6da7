import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

/** The commit that first released rules files, the certificate Secret, label values and names. */
const FIRST_RELEASE = 'd4effda';

/**
 * A folder with the source, presets and examples of that release, taken from Git's history: a Secret holds
 * private keys, so it has to be made when the test runs. Undefined in a clone that lacks the history.
 */
export function releasedTree() {
  const folder = join(ROOT, '.tools', `release-${FIRST_RELEASE}`);
  if (existsSync(folder)) return folder;
  let archive;
  try {
    archive = execFileSync('git', ['archive', FIRST_RELEASE, 'src', 'presets', 'examples'], {
      cwd: ROOT,
      maxBuffer: 2 ** 26,
    });
  } catch {
    return undefined;
  }
  mkdirSync(join(ROOT, '.tools'), { recursive: true });
  const partial = mkdtempSync(`${folder}-`);
  execFileSync('tar', ['-x', '-C', partial], { input: archive });
  renameSync(partial, folder);
  return folder;
}
