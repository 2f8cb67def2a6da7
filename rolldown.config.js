import { readFileSync } from 'node:fs';
import manifest from './package.json' with { type: 'json' };

// The command is bundled: finding and reading its modules one by one is a third of its start-up time.

/** The packages that every run loads. */
const BUNDLED = ['ajv', 'commander', 'yaml'];

function licencesOf({ moduleIds }) {
  const folders = new Set(moduleIds.flatMap((id) => /^.*node_modules[\\/][^\\/]+/.exec(id) ?? []));
  return [...folders].map((folder) => `/*!\n${readFileSync(`${folder}/LICENSE`, 'utf8')}*/`).join('\n');
}

export default {
  // A served index starts the second as a worker thread, by its name.
  input: { 'kube-usher': 'dist/cli.js', 'query-thread': 'dist/search/store/sqlite/query-thread.js' },
  platform: 'node',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  // As deep as the folders of dist, so that relative paths to presets and package.json hold.
  output: { dir: 'dist/bin', chunkFileNames: '[name].js', postFooter: licencesOf },
};
