import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { CLI, run, scratch, startServer } from '../../support/processes.js';
import { ROOT } from '../../support/programs.js';

/** The environment of a process that notes each module it imports, and a function that gives those of the index. */
function notingImports() {
  const folder = scratch({
    'register.mjs': `import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);`,
    'hooks.mjs': `import { appendFileSync } from 'node:fs';
      export const load = (url, context, next) =>
        (appendFileSync(new URL('loaded', import.meta.url), url + '\\n'), next(url, context));`,
  });
  return {
    env: { NODE_OPTIONS: `--import=${pathToFileURL(join(folder, 'register.mjs'))}` },
    ofTheIndex: () =>
      readFileSync(join(folder, 'loaded'), 'utf8')
        .split('\n')
        .filter((source) => /dist\/search\/|libsql|node_modules\/pg/.test(source)),
  };
}

it.each([
  ['the bundle', CLI, 'libsql'],
  ['its modules', join(ROOT, 'dist/cli.js'), 'dist/search/store/sqlite/'],
])(
  "loads none of the index's code, nor its drivers, in a webhook run from %s",
  async (_title, entry, sign) => {
    const [webhook, index] = [notingImports(), notingImports()];
    const command = [process.execPath, entry];
    await (await startServer(['--preset=kyma'], { command, env: webhook.env })).stop();
    expect(webhook.ofTheIndex()).toEqual([]);

    await run(process.execPath, [entry, 'search'], { env: index.env, cwd: scratch() });
    expect(index.ofTheIndex().join()).toContain(sign);
  },
);
