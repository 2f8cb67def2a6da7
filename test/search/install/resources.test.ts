import { expect, test } from 'vitest';
import { collectedResources } from '../../../src/search/install/resources.js';

function resolve(...texts) {
  const warnings = [];
  return { collected: collectedResources(texts, (warning) => warnings.push(warning)), warnings };
}

test.each([
  ['Deployment', 'deployments.apps', ['apps']],
  ['deployments.v1.apps', 'deployments.v1.apps', ['apps']],
  ['roles.rbac', 'roles.rbac.authorization.k8s.io', ['rbac.authorization.k8s.io']],
  ['events', 'events', ['']],
  ['pods.v1.', 'pods', ['']],
  ['widgets.example.com', 'widgets.example.com', ['example.com']],
  ['secrets.example.com', 'secrets.example.com', ['example.com']],
  ['services.serving.knative.dev', 'services.serving.knative.dev', ['serving.knative.dev']],
  ['widgets.v1.example.com', 'widgets.v1.example.com', ['v1.example.com', 'example.com']],
])('%s is collected as %s, and granted in %j', (text, resourceArg, groups) => {
  expect(resolve(text)).toEqual({
    collected: [{ resourceArg, resource: resourceArg.split('.')[0], groups }],
    warnings: [],
  });
});

test('a resource is taken once, however it is named', () => {
  expect(resolve('deploy,po', 'deployments.apps').collected.map(({ resourceArg }) => resourceArg)).toEqual([
    'deployments.apps',
    'pods',
  ]);
});

test.each([
  ['widget.example.com', 'does not look like a plural'],
  ['ingreses.networking.k8s.io', 'did you mean "ingresses.networking.k8s.io"'],
])('%s draws a warning', (text, warning) => {
  expect(resolve(text).warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  ['secrets', 'Secrets cannot be indexed'],
  ['pods,Secret', 'Secrets cannot be indexed'],
  ['secret.v1.', 'Secrets cannot be indexed'],
  ['widgets', 'PLURAL.GROUP'],
  ['all', 'PLURAL.GROUP'],
  ['tokenreviews', 'no built-in resource that can be watched'],
  ['deploymnts', 'did you mean "deployments"'],
  ['deploymnts.apps', 'did you mean "deployments.apps"'],
  ['widgets..com', 'PLURAL.GROUP'],
  ['Widget.example.com', 'only a cluster knows the plural'],
  ['*', 'not the name of a resource'],
  ['pods/log', 'not the name of a resource'],
])('%s is refused', (text, message) => {
  expect(() => resolve(text)).toThrow(message);
});
