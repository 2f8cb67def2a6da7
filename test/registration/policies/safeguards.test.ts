import { describe, expect, test } from 'vitest';
import { admit, rules } from '../../support/admit.js';
import { builtIn } from '../../support/kinds.js';
import {
  containers,
  deployments,
  LABELS,
  overwrite,
  RULES,
  setting,
  workload,
} from './safeguards-fixtures.js';

describe('the engine', () => {
  const shop = workload(builtIn.deployments, { matchLabels: { app: 'shop' } }, { app: 'shop', old: 'x' });
  const KEPT = 'template label "app" is left as it is: the Deployment\'s selector needs it';

  test.each([
    [LABELS, { tier: 'gold' }],
    ['spec.template.metadata', { labels: { app: 'ruled', tier: 'gold' } }],
    ['spec.template', { metadata: { labels: { tier: 'gold' } }, spec: { containers } }],
  ])(
    'keeps a needed label when it overwrites all of %s, and a second pass changes nothing',
    async (field, value) => {
      const ruleSet = rules(setting('default', deployments, overwrite(field, value)));
      const { object, warnings } = await admit(ruleSet, shop);
      expect(object.spec.template.metadata.labels).toEqual({ app: 'shop', tier: 'gold' });
      expect(warnings).toContainEqual(expect.stringContaining(KEPT));
      expect((await admit(ruleSet, object)).patch).toBeUndefined();
    },
  );

  test.each([
    [`${LABELS}.app`, 'spec.selector.matchLabels.app'],
    ['spec.selector.matchLabels.app', `${LABELS}.app`],
  ])('lets one rule overwrite %s and the next %s', async (...fields) => {
    const ruleSet = rules(
      ...fields.map((field) => setting('default', deployments, overwrite(field, 'ruled'))),
    );
    const { object, warnings } = await admit(ruleSet, shop);
    expect(object.spec.selector.matchLabels).toEqual({ app: 'ruled' });
    expect(object.spec.template.metadata.labels.app).toBe('ruled');
    expect(warnings.join()).not.toContain('left as it is');
  });

  test('says in warn mode that it would keep the label', async () => {
    const { warnings } = await admit(rules({ ...RULES[0], mode: 'warn' }), shop);
    expect(warnings).toEqual([
      expect.stringContaining(`would set ${LABELS}.tier`),
      expect.stringContaining(KEPT),
    ]);
  });
});
