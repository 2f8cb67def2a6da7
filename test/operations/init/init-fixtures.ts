import { loadRules } from '../../../src/engine/load-rules.js';
import { customKind, widgetClasses, widgets } from '../../support/kinds.js';

const string = { type: 'string' };
const withSpec = (kind: string, spec: object) =>
  customKind('example.com', kind, { versions: { v1: { spec } } });
export const gadgets = customKind('example.com', 'Gadget', {
  shortNames: ['gd'],
  versions: {
    v1alpha1: { spec: { old: string } },
    v1: {
      spec: {
        clusterName: string,
        count: { type: 'integer' },
        externalID: string,
        mode: { ...string, enum: ['fast'], default: 'fast' },
        power: { ...string, enum: ['on', 'off'] },
        widgetClassName: string,
      },
      subresources: { scale: { specReplicasPath: '.spec.count', statusReplicasPath: '.status.count' } },
    },
  },
});
export const ODD = 'a\nkind: x\r\u0085b: c\u2028d: e \u001b[2J\u202e\u009b\'" #';
const odd = withSpec('Odd', { [ODD]: { ...string, enum: [ODD], description: ODD } });
export const kinds = [
  gadgets,
  odd,
  widgets,
  widgetClasses,
  withSpec('Dotted', { 'a.b/c': { type: 'boolean' } }),
  withSpec('Login', { password: string }),
];
/** The CRDs of `kinds`, as the text of one file. */
export const CRDS_TEXT = JSON.stringify({ kind: 'List', items: kinds.map(({ crd }) => crd) });

export const uncommented = (text: string): string => text.replace(/^#(?= {2})/gm, '');
export const enforced = (text: string): string => uncommented(text).replace(/^ +mode: warn\n/gm, '');
export const load = (text: string) => loadRules([{ name: 'rules.yaml', text }]);
