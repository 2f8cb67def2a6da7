import { appendFileSync, chmodSync, cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { parse } from 'yaml';
import { CLI, run, scratch, succeed } from '../support/processes.js';

const bin = scratch({ 'kube-usher': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
chmodSync(join(bin, 'kube-usher'), 0o755);
const PATH = `${bin}${delimiter}${process.env.PATH}`;
const GOLD = { 'example.com/tier': 'gold' };

/** A copy of a recipe, with more rules at the end of its file. */
function copyOf(recipe, rule = '') {
  const folder = scratch();
  cpSync(`examples/${recipe}`, folder, { recursive: true });
  appendFileSync(join(folder, 'rules.yaml'), rule);
  return folder;
}
const ruleWith = (settings) =>
  `  - {name: more, match: [{group: "", kind: ConfigMap, resource: configmaps}], ${settings}}\n`;
const DENY = ruleWith('normalizeName: {action: deny, suffixFrom: data.tier, when: always}');

describe.skipIf(!inject('kustomize'))('as a kustomize function', () => {
  const build = (rule) =>
    run(inject('kustomize'), ['build', '--enable-alpha-plugins', '--enable-exec', '.'], {
      cwd: copyOf('kustomize-function', rule),
      env: { PATH },
    });

  test('it labels the patched object, and leaves no trace', async () => {
    expect(parse(await succeed(build()))).toEqual({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'shop', labels: GOLD },
      data: { tier: 'gold' },
    });
  });

  test('it renames, with a warning that kustomize accepts', async () => {
    const built = await succeed(build(ruleWith('normalizeName: {suffixFrom: data.tier, when: always}')));
    expect(parse(built).metadata.name).toMatch(/^shop-[\da-f]{8}$/);
  });

  test('a denial fails the build', async () => {
    expect(await build(DENY)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('is not allowed'),
    });
  });
});

describe.each([
  ['Helm 3', inject('helm3'), ['--post-renderer', './post-renderer.sh']],
  ['Helm 4', inject('helm'), ['--post-renderer', 'kube-usher', '--post-renderer-args', '--rules=rules.yaml']],
])('as a post-renderer of %s', (version, helm, flags) => {
  async function render(args, rule) {
    const home = scratch();
    const options = {
      cwd: copyOf('helm-post-renderer', rule),
      env: {
        PATH,
        HELM_PLUGINS: join(home, 'plugins'),
        HELM_DATA_HOME: home,
        HELM_CACHE_HOME: home,
        HELM_CONFIG_HOME: home,
      },
    };
    if (version === 'Helm 4') await succeed(run(helm, ['plugin', 'install', './plugin'], options));
    return run(helm, ['template', 'shop', './chart', ...flags, ...args], options);
  }

  test.skipIf(!helm)('it labels what the chart renders, and keeps its comments', async () => {
    const rendered = await succeed(render([]));
    expect(parse(rendered).metadata).toEqual({ name: 'shop', labels: GOLD });
    expect(rendered).toContain('# Source: shop/templates/settings.yaml');
  });

  test.skipIf(!helm)('it takes the namespace as an argument', async () => {
    const rule = ruleWith('setFields: {fields: [{field: data.home, fromNamespace: metadata.name}]}');
    expect(parse(await succeed(render(['--post-renderer-args', '--namespace=till'], rule))).data.home).toBe(
      'till',
    );
  });

  test.skipIf(!helm)('a chart may render nothing', async () => {
    expect((await succeed(render(['--set=enabled=false']))).trim()).toBe('');
  });

  test.skipIf(!helm)('a denial fails the command', async () => {
    // Helm 4 drops a plugin's standard error.
    const message = version === 'Helm 4' ? 'exited with error' : 'is not allowed';
    expect(await render([], DENY)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
  });
});
