import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

/** The commits that were released, oldest first. */
export const RELEASES = ['d4effda', '8bab2aa'];

/** The command of a released tree. */
export const releasedCli = (tree) => join(tree, 'dist/bin/cli.js');

/**
 * Extracts each release's source, presets and examples from Git's history, and bundles its command. Returns undefined
 * in a clone that lacks the history. Tests run the old command because its Secret holds private keys, and so cannot be
 * a committed fixture.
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
  // Bundling skips the type check, and takes under a second. It uses the current node_modules.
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
