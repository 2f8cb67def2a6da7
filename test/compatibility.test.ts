import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import * as current from '../src/index.js';
import { patched } from './support/admit.js';
import { describeWithCluster } from './support/cluster-suite.js';
import { reviewOf, rulesText, widgets } from './support/kinds.js';
import { cli, launch, CLI, scratchFile, served } from './support/processes.js';

// The first release's own code makes each thing that users have stored, and today's must take it as it is.

const tree = inject('released');

describe.skipIf(!tree)('what the first release made', () => {
  let released;
  beforeAll(async () => void (released = await import(join(tree, 'src/index.ts'))));

  /** The stored object, or the denial, by each of the two. */
  const byBoth = (sources, body) =>
    Promise.all(
      [released, current].map(async ({ loadRules, review }) => {
        const { response } = await review(loadRules(sources), body);
        return response.status ?? patched(JSON.parse(body).request.object, response);
      }),
    );

  test('its exports are still there', () => {
    expect(Object.keys(current)).toEqual(expect.arrayContaining(Object.keys(released)));
  });

  test('its presets give its sample reviews the same answers', async () => {
    const read = (folder) =>
      readdirSync(join(tree, folder)).map((name) => ({
        name,
        text: readFileSync(join(tree, folder, name), 'utf8'),
      }));
    const reviews = read('examples/reviews');
    expect(reviews).toHaveLength(7);
    for (const { text } of reviews) {
      const [before, now] = await byBoth(read('presets'), text);
      expect(now).toEqual(before);
    }
  });

  test.each([
    'gateway-routes',
    'argocd-destinations',
    'composition-selector',
    'drop-owner',
    'imported-names',
  ])('its recipe %s gives the output that it gave', async (recipe) => {
    const cwd = join(tree, 'examples', recipe);
    const objects = readdirSync(cwd).includes('objects.yaml') ? ['--objects=objects.yaml'] : [];
    expect(await cli(['mutate', '--rules=rules.yaml', 'input.yaml', ...objects], { cwd })).toMatchObject({
      code: 0,
      stdout: readFileSync(join(cwd, 'output.yaml'), 'utf8'),
    });
  });

  test('label values and names are the same', async () => {
    const text = fc.oneof(
      fc.string({ unit: 'grapheme', maxLength: 12 }),
      fc.string({ unit: fc.constantFrom(...'aZ9.-_ /éßİ'), maxLength: 300, size: 'max' }),
    );
    const value = fc.oneof(
      text,
      fc.integer(),
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.boolean(),
    );
    const settings = fc.record({
      encoding: fc.constantFrom('safe', 'safe', 'sha224', 'raw'),
      format: fc.constantFrom('label', 'subdomain'),
      algorithm: fc.constantFrom('readable', 'compass'),
      when: fc.constantFrom('invalid', 'always'),
    });
    await fc.assert(
      fc.asyncProperty(
        settings,
        text,
        text,
        value,
        value,
        async ({ encoding, ...naming }, name, generateName, id, other) => {
          const rules = rulesText(
            { normalizeName: { ...naming, suffixFrom: 'spec.id' } },
            { copyToLabels: { encoding, fields: ['spec.id', { field: 'spec.list[*]', label: 'list.io/' }] } },
          );
          const body = JSON.stringify(
            reviewOf(widgets.object(name, { id, list: [id, other] }, { generateName })),
          );
          const [before, now] = await byBoth([{ name: 'rules', text: rules }], body);
          expect(now).toEqual(before);
        },
      ),
      { seed: 9, numRuns: 400 },
    );
  });

  describeWithCluster('its certificate Secret', (plane) => {
    test('is served as it is', async () => {
      const { newMaterial, toFiles } = await import(join(tree, 'src/certificates/rotation.ts'));
      const { serviceDnsNames } = await import(join(tree, 'src/kubernetes/install-names.ts'));
      const lifetimes = { leaf: 90 * 86_400_000, authority: 3650 * 86_400_000 };
      const files = toFiles(await newMaterial({ names: serviceDnsNames('default'), lifetimes }, []));
      const secrets = '/api/v1/namespaces/default/secrets';
      const { data } = await plane.create(secrets, { metadata: { name: 'tls' }, stringData: files });

      const args = [CLI, 'serve', '--port=0', '--metrics-port=0', '--cert-secret=default/tls'];
      const server = await served(
        launch(process.execPath, args, { env: plane.env }),
        scratchFile(files['ca.crt']),
      );
      onTestFinished(() => server.stop());
      const answer = await server.post('/mutate', reviewOf(widgets.object('w')), {
        servername: 'kube-usher.default.svc',
      });
      expect([answer.status, (await plane.get(`${secrets}/tls`)).data]).toEqual([200, data]);
    });
  });
});
