import { widgets } from '../support/kinds.js';

export const MARK = { setFields: { fields: [{ field: 'spec.marked', value: true, overwrite: true }] } };
export const gold = { matchLabels: { tier: 'gold' } };
export const namespace = (tier, name = 'default') => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels: { tier } },
});
export const widget = (tier, metadata) => widgets.object('w', {}, { labels: { tier }, ...metadata });
