const match = [{ group: 'scheduling.k8s.io', kind: 'PriorityClass', resource: 'priorityclasses' }];
const labelling = (name, scope) => ({
  name,
  match,
  ...scope,
  setFields: { fields: [{ field: `metadata.labels.${name}`, value: 'set' }] },
});

/** Rules on a cluster-scoped kind, whose result would differ if the object were taken to be in `default`. */
export const RULES = [
  labelling('listed', { namespaces: ['default'] }),
  labelling('excluding', { excludeNamespaces: ['default'] }),
  labelling('selecting', { namespaceSelector: { matchLabels: { team: 'a' } } }),
  {
    name: 'copying',
    match,
    copyToLabels: { fields: [{ fromNamespace: 'metadata.name', label: 'from', default: 'none' }] },
  },
];

export const LABELS = { excluding: 'set', selecting: 'set', from: 'none' };

/** The second names a namespace, as a chart that gives one to every object does. */
export const OBJECTS = [{ name: 'plain' }, { name: 'stray', namespace: 'default' }].map((metadata) => ({
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata,
  value: 1,
}));
