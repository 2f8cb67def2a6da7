import { expect, test } from 'vitest';
import { describeWithMutatingPolicies, MODE_FLAGS } from '../../support/in-process-install.js';
import { builtIn } from '../../support/kinds.js';
import { rulesFlag, startServer } from '../../support/processes.js';
import { device, mount, setting } from './merge-key-fixtures.js';

const MOUNTS = 'spec.containers[*].volumeMounts';

describeWithMutatingPolicies('mounts and devices on an API server', (plane) => {
  const ours = [mount('ca', '/a'), mount('ca', '/b')];
  const flag = rulesFlag(
    ...Object.entries({ kept: false, replaced: true }).map(([namespace, overwrite]) => ({
      match: [builtIn.pods],
      namespaces: [namespace],
      ...setting(
        { field: MOUNTS, append: ours, overwrite },
        { field: 'spec.containers[*].volumeDevices', append: [device('disk', '/dev/a')], overwrite },
      ),
    })),
  );
  const volumes = ['ca', 'own', 'disk', 'raw'].map((name) => ({
    name,
    persistentVolumeClaim: { claimName: name },
  }));
  const pod = (name, volumeMounts, volumeDevices) => ({
    metadata: { name },
    spec: {
      automountServiceAccountToken: false,
      volumes,
      containers: [{ name: 'c', image: 'i', volumeMounts, volumeDevices }],
    },
  });
  const [taken, raw, disk] = [
    [mount('own', '/a'), mount('ca', '/c')],
    [device('raw', '/dev/a')],
    [device('disk', '/dev/a')],
  ];
  const RESULTS = { kept: [[...taken, ours[1]], raw], replaced: [[ours[0], taken[1], ours[1]], disk] };
  const listsOf = ({ json: { spec, message } }) =>
    message ?? [spec.containers[0].volumeMounts, spec.containers[0].volumeDevices];

  test.each(['the webhook', 'call conditions', 'a policy'])('%s goes by the path', async (enforcer) => {
    const server = await startServer([flag]);
    try {
      await plane.removePolicies();
      await plane.register(server, [flag, ...(enforcer === 'a policy' ? MODE_FLAGS.all : [])]);
      await plane.policiesSettled();
      if (enforcer !== 'the webhook') await server.stop();
      for (const [namespace, expected] of Object.entries(RESULTS)) {
        await plane.send('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
        await plane.send('POST', `/api/v1/namespaces/${namespace}/serviceaccounts`, {
          metadata: { name: 'default' },
        });
        const path = `/api/v1/namespaces/${namespace}/pods`;
        const name = enforcer.replaceAll(' ', '-');
        const called = expect.stringContaining('connection refused');
        const orCalled = enforcer === 'call conditions' ? called : expected;
        // A policy adds elements, and leaves it to the webhook to replace one.
        const replaces = enforcer === 'a policy' && namespace === 'replaced';
        expect(listsOf(await plane.send('POST', `${path}?dryRun=All`, pod(name, taken, raw)))).toEqual(
          replaces ? called : orCalled,
        );
        const conforming = await plane.send('POST', path, pod(name, ...expected));
        expect(listsOf(conforming)).toEqual(expected);

        // An update gets back the mount that it drops, though another of that name is left.
        const dropping = conforming.json;
        dropping.spec.containers[0].volumeMounts.pop();
        expect(listsOf(await plane.send('PUT', `${path}/${name}`, dropping))).toEqual(orCalled);
      }
    } finally {
      await server.stop();
    }
  });
});
