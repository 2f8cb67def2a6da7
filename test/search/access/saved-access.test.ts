import { expect, test } from 'vitest';
import { ClusterAccess } from '../../../src/search/access/cluster-access.js';
import { AccessSaver, restoreAccess } from '../../../src/search/access/saved-access.js';

test('a list that ends during a save has its time stored by the next, so that other replicas trust it', async () => {
  const [access, restored] = [new ClusterAccess(), new ClusterAccess()];
  const { namespaces, ...others } = access.caches;
  const confirm = (cache) => (cache.replace(new Map([['a', { uid: '1' }]])), (cache.confirmedAt = 1000));
  let duringSave = () => Object.values(others).forEach(confirm);
  async function saveMetadata(cluster, name, text) {
    restoreAccess(restored, { cluster, name, text });
    duringSave?.();
    duringSave = undefined;
  }
  const saver = new AccessSaver({ saveMetadata }, 'eu', access);

  confirm(namespaces);
  await saver.save();
  expect([restored.confirmedAt, saver.hasUnsavedChanges]).toEqual([0, true]);
  await saver.save();
  expect([restored.confirmedAt, saver.hasUnsavedChanges]).toEqual([1000, false]);
});
