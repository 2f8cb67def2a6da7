import { beforeAll, expect, test } from 'vitest';
import { mapConcurrently } from '../../src/base/map-concurrently.js';
import { loadRules, preset } from '../../src/index.js';
import { admit } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { randomTemplate } from '../support/random-pods.js';
import { collectionOf, container, workload } from '../support/workloads.js';

// The preset against the API server's own Pod Security admission, which refuses a Pod and warns of a workload.

const { POD_SECURITY_SEED = '1', POD_SECURITY_PODS = '1200', KUBERNETES_VERSION } = process.env;
const FLAG = '--preset=pod-security';
const templates = Array.from({ length: Number(POD_SECURITY_PODS) }, (_, nth) =>
  randomTemplate(POD_SECURITY_SEED, nth),
);
const OBJECTS = [
  ...templates.map(({ spec }) => workload('Pod', spec)),
  ...templates
    .slice(0, 150)
    .map(({ spec }, nth) => workload(['Deployment', 'CronJob', 'DaemonSet'][nth % 3], spec)),
  ...['runtime/default', 'unconfined'].map((profile) =>
    workload(
      'Pod',
      {
        securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
        containers: [
          container('web', {
            securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
          }),
        ],
      },
      { annotations: { 'container.apparmor.security.beta.kubernetes.io/web': profile } },
    ),
  ),
];

describeWithCluster(
  'the preset pod-security',
  (plane) => {
    let expected;

    async function verdictsIn(namespace, objects) {
      return mapConcurrently(4, objects, async (object) => {
        const path = collectionOf({ ...object, metadata: { namespace } });
        const { status, text, headers } = await plane.send('POST', `${path}?dryRun=All`, object);
        if (status === 201) return /would violate PodSecurity/.test(headers.warning) ? 'denied' : 'allowed';
        if (status === 403 && /violates PodSecurity|rule pod-security-(?!.*more than the policy)/.test(text))
          return 'denied';
        return status === 422 && text.includes('is invalid')
          ? 'invalid'
          : /connection refused/.test(text)
            ? 'called'
            : text;
      });
    }
    async function expectVerdicts(wanted) {
      const got = await verdictsIn('default', OBJECTS);
      const differing = OBJECTS.flatMap((object, nth) =>
        got[nth] === wanted[nth] ? [] : `${got[nth]}, not ${wanted[nth]}: ${JSON.stringify(object)}`,
      );
      expect(differing.slice(0, 3), `${differing.length} differ`).toEqual([]);
    }

    beforeAll(async () => {
      const labels = {
        'pod-security.kubernetes.io/enforce': 'restricted',
        'pod-security.kubernetes.io/warn': 'restricted',
      };
      await plane.create('/api/v1/namespaces', { metadata: { name: 'restricted', labels } });
      expected = await verdictsIn('restricted', OBJECTS);
    });

    test('the objects are of both sorts, and each entry of the preset denies one', async () => {
      const count = (verdict) =>
        expected.filter((each, nth) => each === verdict && OBJECTS[nth].kind === 'Pod').length;
      expect(count('allowed') + count('denied')).toBeGreaterThan(1000);
      expect(Math.min(count('allowed'), count('denied'))).toBeGreaterThan(400);
      const ruleSet = loadRules([preset('pod-security')]);
      const denials = await Promise.all(
        OBJECTS.map(async (object) => (await admit(ruleSet, object)).status?.message),
      );
      const text = denials
        .join()
        .replace(/(initC|c)ontainers\[\d]/g, '$$container')
        .replace(/\[\d]/g, '[*]');
      const fields = ruleSet.declared.flatMap(({ source }) =>
        source.require.fields.map(({ field }) => field.replace('$pod.', ' ')),
      );
      expect(fields.filter((field) => !text.includes(`${field} must`))).toEqual([]);
    });

    // The preset is written for the standards of the default version.
    test.skipIf(KUBERNETES_VERSION)(
      'agrees in the webhook, which an allowed object does not need, and in policies',
      async () => {
        const server = await plane.serve([FLAG]);
        await expectVerdicts(expected);
        await server.stop();
        await expectVerdicts(expected.map((verdict) => (verdict === 'denied' ? 'called' : verdict)));
        await plane.register(server, [FLAG, '--in-process=validation']);
        await plane.policiesSettled();
        await expectVerdicts(expected);
      },
      300_000,
    );
  },
  [
    '--allow-privileged',
    '--disable-admission-plugins=ServiceAccount',
    '--feature-gates=ImageVolume=true',
  ].slice(0, KUBERNETES_VERSION ? 2 : 3),
);
