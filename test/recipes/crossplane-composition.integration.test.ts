import { afterAll, beforeAll, expect, test } from 'vitest';
import { classRecipe } from '../support/class-recipes.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind } from '../support/kinds.js';
import { scratchFile } from '../support/processes.js';

const recipe = classRecipe('crossplane-composition');
const text = { type: 'string' };
const mapOf = (properties) => ({ type: 'object', properties });
const crossplane = mapOf({
  compositionRef: { ...mapOf({ name: text }), required: ['name'] },
  compositionRevisionRef: mapOf({ name: text }),
  compositionSelector: mapOf({ matchLabels: { type: 'object', additionalProperties: text } }),
});
const databases = customKind('platform.example.com', 'Database', {
  versions: { v1: { spec: { storageGB: { type: 'integer' }, crossplane } } },
});
const compositions = customKind('apiextensions.crossplane.io', 'Composition', {
  namespaced: false,
  versions: {
    v1: {
      spec: {
        compositeTypeRef: mapOf({ apiVersion: text, kind: text }),
        mode: text,
        pipeline: { type: 'array', items: mapOf({ step: text, functionRef: mapOf({ name: text }) }) },
      },
    },
  },
});

test('offline, the recipe gives its output.yaml', recipe.expectOffline);

describeWithCluster('a Composition for a composite resource', (plane) => {
  let server;
  beforeAll(async () => {
    await plane.define(databases, compositions);
    await plane.apply(recipe.text('objects'));
    server = await plane.serve([recipe.rules], ['--cluster']);
  });
  afterAll(() => server?.stop());

  test('it gets one of its own kind, though that of another kind ranks first', () =>
    recipe.expectApplied(plane));

  test('a new Composition, and a change of its kind, count', async () => {
    const claim = databases.object('db', {
      crossplane: { compositionSelector: { matchLabels: { tier: 'new' } } },
    });
    const pick = async () =>
      (await plane.create(`${databases.path()}?dryRun=All`, claim)).spec.crossplane.compositionRef?.name;
    const compositeTypeRef = { apiVersion: databases.apiVersion, kind: 'Database' };
    await plane.create(
      compositions.path(),
      compositions.object('new', { compositeTypeRef }, { labels: { tier: 'new' } }),
    );
    expect(await pick()).toBe('new');
    await plane.merge(compositions.path('new'), { spec: { compositeTypeRef: { kind: 'Bucket' } } });
    await expect.poll(pick).toBeUndefined();
  });

  test('check --cluster passes the recipe, and finds a misspelt path in where', async () => {
    await expect.poll(() => plane.cli(['check', '--cluster', recipe.rules])).toMatchObject({ code: 0 });
    const misspelt = scratchFile(recipe.text('rules').replace('TypeRef.kind', 'TypeRef.kinds'));
    const { code, stdout } = await plane.cli(['check', '--cluster', `--rules=${misspelt}`]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringContaining('has no field kinds') });
  });
});
