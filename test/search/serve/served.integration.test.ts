import { afterAll, beforeAll, describe } from 'vitest';
import { programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { createClientCa, createMap, grant, LIST_MAPS, startIndex } from '../../support/served-index.js';
import { identitySuite } from './identity-suite.js';
import { operationSuite } from './operation-suite.js';

describe.skipIf(!programs)('index --serve', () => {
  const home = {};

  // Of the ConfigMaps a/one and b/one, `ann`, the group `team` and the account `robot` may list the first.
  beforeAll(async () => {
    home.clientCa = await createClientCa();
    const plane = (home.plane = await startControlPlane(programs, [
      `--client-ca-file=${home.clientCa.file}`,
    ]));
    for (const name of ['a', 'b']) {
      await plane.createNamespace(name);
      await createMap(plane, name, 'one');
    }
    for (const subject of [
      'ann',
      { kind: 'Group', name: 'team' },
      { kind: 'ServiceAccount', name: 'robot', namespace: 'default' },
    ])
      await grant(plane, subject, LIST_MAPS, 'a');
    home.index = await startIndex({ hub: { plane } }, ['configmaps']);
  });
  afterAll(() => Promise.all([home.index?.stop(), home.plane?.stop()]));

  identitySuite(home);
  operationSuite(home);
});
