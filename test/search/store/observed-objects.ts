import { observedObjectOf } from '../../../src/search/collect/observed-object.js';
import { askStore } from '../../support/index-process.js';

export const [EU, US] = ['eu', 'us'].map((cluster) => ({ cluster, resource: 'configmaps' }));
export const HOUR_MS = 3_600_000;

export const seen = (name, { uid = name, version = '1', namespaceUid = 'namespace-uid', text = '' } = {}) =>
  observedObjectOf(
    { metadata: { name, namespace: 'shop', uid, resourceVersion: version }, data: { text } },
    namespaceUid,
  );
export const keptFor = (ms) => ((at) => ({ at, expiresAt: at + ms }))(Date.now());
export const namesIn = async (store, parameters) =>
  (await askStore(store, parameters)).items.map(({ object }) => object.metadata.name);

export async function listInto(store, source, objects, deletion = keptFor(HOUR_MS)) {
  const list = store.beginList(source);
  await list.add(objects);
  await list.complete(deletion);
}
