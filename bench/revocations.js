import { setTimeout as sleep } from 'node:timers/promises';
import { createMap, fleetConfig, grant, LIST_MAPS } from '../test/support/served-index.js';
import { relayTo } from '../test/support/relay.js';
import { putInEtcd } from './fleet.js';
import { controlPlane } from './harness.js';
import { recorder } from './index-server.js';
import { bindingEntry, onEachStore, serveListed, timeUntilFound } from './index-stores.js';

const DISTANCE_MS = 80;
const SHOP = { namespace: 'shop' };

/** How long a revoked user is still served: behind a backlog of new RoleBindings, and after a restore of etcd. */
export default async function revocations() {
  const { rows, record } = recorder();
  await onEachStore(record, async (newDatabase, record) => {
    const cleanUps = [];
    const plane = await controlPlane();
    for (const name of ['shop', 'busy']) await plane.createNamespace(name);
    await createMap(plane, 'shop', 'one');
    const relay = await relayTo(plane, (cleanUp) => cleanUps.push(cleanUp));
    relay.fault = (...exchange) => setTimeout(() => relay.forward(...exchange), DISTANCE_MS);
    const hub = { plane, cluster: { server: relay.url, 'certificate-authority': undefined } };
    const server = await serveListed(plane, await newDatabase(), ['configmaps'], {
      env: { KUBECONFIG: fleetConfig({ hub }) },
    });
    const granted = async () => {
      const { binding } = await grant(plane, 'guest', LIST_MAPS, 'shop');
      await timeUntilFound(server, 'guest', SHOP, 1);
      return () => plane.must('DELETE', binding);
    };

    const revokeAfterRestore = await granted();
    const restore = await plane.backUp();
    for (let count = 0; count < 500; count++) await createMap(plane, 'busy', `lost-${count}`);
    await sleep(15_000);
    await restore();
    await revokeAfterRestore();
    record(
      'after a restored API server has returned',
      (await timeUntilFound(server, 'guest', SHOP, 0)) / 1000,
      's',
    );

    for (const backlog of [700, 10_000]) {
      const revoke = await granted();
      const names = Array.from({ length: backlog }, (_, at) => `new-${backlog}-${at}`);
      await putInEtcd(plane, names, (name) =>
        bindingEntry('busy', name, { kind: 'ClusterRole', name: 'view' }, { kind: 'User', name }),
      );
      await revoke();
      record(`behind ${backlog} new bindings`, await timeUntilFound(server, 'guest', SHOP, 0), 'ms');
    }
    await Promise.all([server.stop(), plane.stop()]);
    for (const cleanUp of cleanUps) cleanUp();
  });
  return rows;
}
