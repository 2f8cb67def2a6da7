import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { classRecipe, expectForbidden } from '../support/class-recipes.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { builtIn } from '../support/kinds.js';
import { rulesFlag } from '../support/processes.js';

const recipe = classRecipe('storage-and-ingress-classes');
const [pvc, ingress] = recipe.read('input');
const [OLD_STORAGE, OLD_INGRESS] = ['volume.beta.kubernetes.io/storage-class', 'kubernetes.io/ingress.class'];
const PVCS = '/api/v1/namespaces/wiki/persistentvolumeclaims';
const INGRESSES = '/apis/networking.k8s.io/v1/namespaces/wiki/ingresses';
const variant = (object, spec, annotations, name = 'tried') => ({
  ...object,
  metadata: { name, annotations },
  spec: { ...object.spec, ...spec },
});

test('offline, the recipe gives its output.yaml', recipe.expectOffline);

describeWithCluster('built-in classes', (plane) => {
  describe('storage and ingress classes by name', () => {
    let server;
    beforeAll(async () => {
      await plane.apply(recipe.text('objects'));
      await plane.create(INGRESSES, variant(ingress, { ingressClassName: 'edge' }, {}, 'older'));
      server = await plane.serve([recipe.rules], ['--cluster']);
    });
    afterAll(async () => {
      await plane.unregister();
      await server?.stop();
    });

    const tryPvc = (...args) => plane.send('POST', `${PVCS}?dryRun=All`, variant(pvc, ...args));
    const tryIngress = (...args) => plane.send('POST', `${INGRESSES}?dryRun=All`, variant(ingress, ...args));

    test("each gets the class of its namespace's selector", () => recipe.expectApplied(plane));

    test('check --cluster finds nothing', async () => {
      expect(await plane.cli(['check', '--cluster', recipe.rules])).toMatchObject({ code: 0 });
    });

    test('"" and the old annotations are choices, and are kept', async () => {
      expect((await tryPvc({ storageClassName: '' })).json.spec.storageClassName).toBe('');
      expect((await tryPvc({}, { [OLD_STORAGE]: 'slow' })).json.spec).not.toHaveProperty('storageClassName');
      expect((await tryIngress({}, { [OLD_INGRESS]: 'office' })).json.spec).toEqual(ingress.spec);
    });

    test('a limited class cannot be had by name, old annotation or selector', async () => {
      expectForbidden(await tryPvc({ storageClassName: 'fast' }));
      expectForbidden(await tryPvc({ storageClassName: 'fast', volumeName: 'mine' }));
      expectForbidden(await tryPvc({ storageClassName: 'slow' }, { [OLD_STORAGE]: 'fast' }));
      expectForbidden(await tryPvc({ storageClassName: '' }, { [OLD_STORAGE]: 'fast' }));
      expectForbidden(await tryPvc({}, { 'example.com/storage-selector': 'disk=ssd' }), /matches no class/);
      expectForbidden(await tryIngress({}, { [OLD_INGRESS]: 'edge' }));
    });

    test('nor by a later update, of the object or of its status', async () => {
      await plane.create(INGRESSES, variant(ingress, {}, {}, 'later'));
      const annotated = { metadata: { annotations: { [OLD_INGRESS]: 'edge' } } };
      expectForbidden(await plane.merge(`${INGRESSES}/later`, { spec: { ingressClassName: 'edge' } }));
      expectForbidden(await plane.merge(`${INGRESSES}/later`, annotated));
      expectForbidden(await plane.merge(`${INGRESSES}/later/status`, annotated));
      await plane.create(PVCS, variant(pvc, { volumeName: 'mine' }, {}, 'later'));
      expectForbidden(await plane.merge(`${PVCS}/later`, { spec: { storageClassName: 'fast' } }));
    });

    test('kubectl replace gets the class back', async () => {
      for (const [path, object] of [
        [PVCS, pvc],
        [INGRESSES, ingress],
      ]) {
        const file = variant(object, {}, undefined, 'replaced');
        const { spec } = await plane.create(path, file);
        expect((await plane.must('PUT', `${path}/replaced`, file)).spec).toEqual(spec);
      }
    });

    test('an object older than the rule keeps its class, but cannot return to it', async () => {
      const change = (spec) => plane.merge(`${INGRESSES}/older`, { spec });
      expect((await change({ rules: [{ host: 'other.example.com' }] })).status).toBe(200);
      expect((await change({ ingressClassName: 'office' })).status).toBe(200);
      expectForbidden(await change({ ingressClassName: 'edge' }));
    });

    test.each([
      ['storage.k8s.io/v1/storageclasses', 'storageclass', tryPvc, 'storageClassName', 'slow'],
      ['networking.k8s.io/v1/ingressclasses', 'ingressclass', tryIngress, 'ingressClassName', 'office'],
    ])(
      "the cluster's default in %s comes first, and restrict checks it",
      async (path, prefix, attempt, field, usual) => {
        const picked = async () => (await attempt()).json.spec?.[field];
        const annotations = { [`${prefix}.kubernetes.io/is-default-class`]: 'true' };
        const body = { provisioner: 'example.com/disks', spec: { controller: 'example.com/ingress' } };
        await plane.create(`/apis/${path}`, { metadata: { name: 'everyones', annotations }, ...body });
        onTestFinished(async () => {
          await plane.must('DELETE', `/apis/${path}/everyones`);
          await expect.poll(picked).toBe(usual);
        });
        await expect.poll(picked).toBe('everyones');

        await plane.merge(`/apis/${path}/everyones`, {
          metadata: { annotations: { 'kube-usher.dev/allowed-namespaces': 'tier=gold' } },
        });
        await expect.poll(async () => (await attempt()).status).toBe(403);
        expect((await attempt()).text).not.toContain('everyones');
      },
    );
  });

  describe('priority classes', () => {
    const PRIORITIES = '/apis/scheduling.k8s.io/v1/priorityclasses';
    const PODS = '/api/v1/namespaces/default/pods';
    const spec = { containers: [{ name: 'app', image: 'app' }] };
    const rule = (match, refField) => ({
      match: [match],
      selectClass: {
        selectorField: null,
        refField,
        refFormat: 'name',
        defaultSelector: { work: 'batch' },
        classes: [{ group: 'scheduling.k8s.io', kind: 'PriorityClass', resource: 'priorityclasses' }],
      },
    });

    test("a workload's template can be given one, and a Pod cannot", async () => {
      await plane.startControllers();
      await plane.create(PRIORITIES, { metadata: { name: 'batch', labels: { work: 'batch' } }, value: 7 });
      const flag = rulesFlag(
        rule(builtIn.pods, 'spec.priorityClassName'),
        rule(builtIn.deployments, 'spec.template.spec.priorityClassName'),
      );
      const server = await plane.serve([flag], ['--cluster']);
      onTestFinished(() => server.stop());
      const tryPod = () => plane.send('POST', `${PODS}?dryRun=All`, { metadata: { name: 'bare' }, spec });
      expectForbidden(await tryPod(), /priority \(0\) must not be provided/);

      await plane.create(PRIORITIES, { metadata: { name: 'usual' }, value: 3, globalDefault: true });
      await expect.poll(async () => (await tryPod()).json.spec?.priorityClassName).toBe('usual');

      const labels = { app: 'web' };
      await plane.create('/apis/apps/v1/namespaces/default/deployments', {
        metadata: { name: 'web' },
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      });
      await expect
        .poll(async () => (await plane.get(PODS)).items)
        .toMatchObject([{ spec: { priorityClassName: 'batch', priority: 7 } }]);
    });
  });
});
