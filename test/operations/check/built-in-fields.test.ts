import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadRules } from '../../../src/index.js';
import { unknownFieldWarnings } from '../../../src/operations/check/built-in-fields.js';
import { rules } from '../../support/admit.js';
import { builtIn, widgets } from '../../support/kinds.js';

const setting = (match, entry) =>
  unknownFieldWarnings(rules({ match: [match], setFields: { fields: [entry] } }));
const AUTOSCALERS = {
  group: 'autoscaling',
  kind: 'HorizontalPodAutoscaler',
  resource: 'horizontalpodautoscalers',
};

test.each([
  [
    { field: 'spec.containers[*].securityContext.runAsNonroot', value: true },
    'spec.containers[*].securityContext has no field runAsNonroot; did you mean "runAsNonRoot"?',
  ],
  [{ field: 'spec.securityContext', value: { runAsNonroot: true } }, 'did you mean "runAsNonRoot"?'],
  [{ field: 'spec.tolerations', append: [{ key: 'a', efect: 'NoSchedule' }] }, 'did you mean "effect"?'],
  [{ field: 'spec.containers.image', value: 'a' }, 'spec.containers is a list'],
  [{ field: 'spec.hostname', from: 'spec.subdomian' }, 'did you mean "subdomain"?'],
  [{ field: 'spec.containers[nam=a].image', value: 'a' }, 'did you mean "name"?'],
  [{ field: 'spec.constructor.name', value: 'a' }, 'spec has no field constructor'],
])('%j on a Pod draws one warning', async (entry, text) => {
  expect(await setting(builtIn.pods, entry)).toEqual([expect.stringContaining(text)]);
});

test.each([
  [builtIn.pods, { field: 'spec.containers[*].resources.limits["example.com/gpu"]', value: 1 }],
  [builtIn.pods, { field: 'spec.containers[name=web].readinessProbe.httpGet.port', value: 'http' }],
  [builtIn.deployments, { field: 'spec.template.metadata.labels["a.b/c"]', value: 'a' }],
  [widgets.match, { field: 'spec.anything', value: 1 }],
  [
    { ...AUTOSCALERS, version: 'v2' },
    { field: 'spec.behavior.scaleDown.selectPolicy', value: 'Min' },
  ],
  [
    { ...AUTOSCALERS, version: 'v3' },
    { field: 'spec.fromALaterRelease', value: 1 },
  ],
])('on %j, %j draws none', async (match, entry) => {
  expect(await setting(match, entry)).toEqual([]);
});

test('a rule that pins no version is checked against each', async () => {
  expect(await setting(AUTOSCALERS, { field: 'spec.behavior.scaleDown.selectPolicy', value: 'Min' })).toEqual(
    [
      expect.stringMatching(
        /^horizontalpodautoscalers.autoscaling of Kubernetes 1.34: in v1, .* no field behavior/,
      ),
    ],
  );
});

test('no shipped rule draws a warning', async () => {
  const files = ['presets', 'examples', 'bench'].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => (folder === 'presets' ? /^[^.]*\.yaml$/ : /rules\.yaml$/).test(name))
      .map((name) => `${folder}/${name}`),
  );
  expect(files.length).toBeGreaterThan(15);
  for (const name of files)
    expect(unknownFieldWarnings(loadRules([{ name, text: readFileSync(name, 'utf8') }])), name).toEqual([]);
});
