import fc from 'fast-check';
import { loadRules } from '../../src/index.js';
import { admit } from '../support/admit.js';
import { customKind, rulesText, widgetClasses } from '../support/kinds.js';
import { edited } from '../support/random-updates.js';

const byName = { refField: 'spec.classRef.name', refFormat: 'name' };
export const SETTINGS = {
  Plain: {},
  Restricted: { restrict: true },
  Named: { ...byName, selectorField: 'metadata.annotations.pick' },
  Annotated: { ...byName, selectorField: 'metadata.annotations.pick', restrict: true },
  Bare: { ...byName, selectorField: null, restrict: true },
};
export const kinds = Object.keys(SETTINGS).map((kind) => customKind('example.com', kind));
export const text = rulesText(
  ...kinds.map(({ match }) => ({
    match: [match],
    selectClass: {
      classes: [widgetClasses.match],
      skipIfSet: ['spec.disks[*].id'],
      defaultSelector: { tier: 'basic' },
      ...SETTINGS[match.kind],
    },
  })),
);
const ruleSet = loadRules([{ name: 'rules', text }]);
const objects = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } },
  widgetClasses.object('basic', {}, { labels: { tier: 'basic' } }),
  widgetClasses.object('silver', {}, { labels: { tier: 'silver' } }),
  widgetClasses.object(
    'gold',
    {},
    { labels: { tier: 'gold' }, annotations: { 'kube-usher.dev/allowed-namespaces': 'tier=gold' } },
  ),
];
export const evaluate = (object, old) => admit(ruleSet, object, { old, objects });

const TIERS = ['basic', 'silver', 'gold'];
const editOf = (path, ...values) => fc.constantFrom(undefined, ...values).map((value) => ({ path, value }));
const edit = fc.oneof(
  editOf(['spec', 'classSelector'], {}, 'text', ...TIERS.map((tier) => ({ matchLabels: { tier } }))),
  editOf(['metadata', 'annotations', 'pick'], '', '=', ...TIERS.map((tier) => `tier=${tier}`)),
  editOf(['spec', 'classRef'], {}, 'gold', ...TIERS.map((name) => ({ kind: 'WidgetClass', name }))),
  editOf(['spec', 'classRef', 'name'], '', 7, 'unknown', ...TIERS),
  editOf(['spec', 'disks'], [], [{}], [{}, { id: 'x' }]),
  editOf(['spec', 'unread'], 1, 2),
);
export const samples = (numRuns) =>
  fc
    .sample(
      fc.tuple(
        fc.constantFrom(...kinds),
        fc.array(edit, { maxLength: 4 }),
        fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 6 }),
      ),
      { seed: 117, numRuns },
    )
    .map(([kind, edits, updates], index) => ({
      kind,
      object: edited(kind.object(`o${index}`, {}), edits),
      updates,
    }));
