export const SIZE = { copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] } };
export const HEAD = 'apiVersion: example.com/v1\nkind: Widget\n';
export const widget = (size, name = 'w') => `${HEAD}metadata:\n  name: ${name}\nspec:\n  size: ${size}\n`;
export const labelled = (size, label = size) =>
  `${HEAD}metadata:\n  name: w\n  labels:\n    size: ${label}\nspec:\n  size: ${size}\n`;
export const UNTOUCHED = 'apiVersion:    v1   # odd spacing\nkind: ConfigMap\ndata: {a:   0755}\n';
