import { widgetClasses } from '../kinds.js';

// The Namespaces and classes that random rules look up.

const namespace = (name, labels, annotations) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels, annotations },
});

export const NAMESPACES = [
  namespace(
    'gold',
    { tier: 'x', stage: 'y' },
    { owner: 'jo', 'kube-usher.dev/default-class-selector': 'disk=ssd' },
  ),
  namespace('silver', { tier: 'y', stage: '' }, { owner: 'Jo Bloggs' }),
  namespace('bare'),
];

export const CLASSES = [
  widgetClasses.object(
    'fast',
    {},
    { labels: { disk: 'ssd' }, annotations: { 'kube-usher.dev/allowed-namespaces': 'tier=x' } },
  ),
  widgetClasses.object('slow', {}, { labels: { disk: 'hdd' } }),
];

/** Creates the Namespaces and classes, and returns the stored objects. */
export async function createClusterObjects(plane) {
  return Promise.all([
    ...NAMESPACES.map((object) => plane.create('/api/v1/namespaces', object)),
    ...CLASSES.map((object) => plane.create(widgetClasses.path(), object)),
  ]);
}
