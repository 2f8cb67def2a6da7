import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { CLI, run, scratch, startServer } from '../../support/processes.js';
import { ROOT } from '../../support/programs.js';

/** The environment of a process that records each module it loads, and a function that gives those of the index. */
function recordingImports() {
  const folder = scratch({
    'register.mjs': `import { appendFileSync } from 'node:fs';
      import Module, { register } from 'node:module';
      register('./hooks.mjs', import.meta.url);
      // The hooks do not see require().
      const { require } = Module.prototype;
      Module.prototype.require = function (name) {
        appendFileSync(new URL('loaded', import.meta.url), name + '\\n');
        return require.call(this, name);
      };`,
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
    const [webhook, index] = [recordingImports(), recordingImports()];
    const command = [process.execPath, entry];
    await (await startServer(['--preset=kyma'], { command, env: webhook.env })).stop();
    expect(webhook.ofTheIndex()).toEqual([]);

    await run(process.execPath, [entry, 'search'], { env: index.env, cwd: scratch({ 'kube-usher.db': '' }) });
    expect(index.ofTheIndex().join()).toContain(sign);
  },
);
