import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

/** The commits that were released, oldest first. */
export const RELEASES = ['d4effda', '8bab2aa'];

/** The command of a released tree. */
export const releasedCli = (tree) => join(tree, 'dist/bin/cli.js');

/**
 * A folder for each release, with its source, presets, examples and command, taken from Git's history: a Secret holds
 * private keys, so it has to be made when the test runs. Undefined in a clone that lacks the history.
 */
export async function releasedTrees() {
  const trees = {};
  for (const commit of RELEASES) {
    trees[commit] = join(ROOT, '.tools', `built-${commit}`);
    if (!existsSync(trees[commit]) && !(await extract(commit, trees[commit]))) return undefined;
  }
  return trees;
}

async function extract(commit, folder) {
  const paths = ['src', 'presets', 'examples', 'package.json', 'tsconfig.json'];
  let archive;
  try {
    archive = execFileSync('git', ['archive', commit, ...paths], { cwd: ROOT, maxBuffer: 2 ** 26 });
  } catch {
    return false;
  }
  mkdirSync(join(ROOT, '.tools'), { recursive: true });
  const partial = mkdtempSync(`${folder}-`);
  execFileSync('tar', ['-x', '-C', partial], { input: archive });
  // Bundling skips the type check, and takes under a second. The packages are today's.
  const { build } = await import('rolldown');
  await build({
    cwd: partial,
    input: './src/cli.ts',
    platform: 'node',
    external: /^[^./]/,
    output: { dir: 'dist/bin' },
  });
  renameSync(partial, folder);
  return true;
}
