import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePrefix } from '../../src/kubernetes/images.js';
import { patternOf, prefixMatching, rewritten } from '../../src/rules/rewrite-images/prefixes.js';
import { admit, patchOf, rules } from '../support/admit.js';
import { container, podSpecOf, workload } from '../support/workloads.js';

const mirror = (...pairs) => ({
  match: ['workloads'],
  rewriteImages: { prefixes: pairs.map(([from, to]) => ({ from, to })) },
});
const HUB = mirror(
  ['docker.io/bitnami', 'm.io/bitnami'],
  ['docker.io', 'm.io/hub'],
  ['quay.io/team', 'localhost:5000'],
);
const DIGEST = `@sha256:${'0a'.repeat(32)}`;
const running = (kind, ...images) =>
  workload(kind, { containers: images.map((image, nth) => container(`c${nth}`, { image })) });
const imagesOf = (object) => podSpecOf(object).containers.map(({ image }) => image);

test.each([
  ['nginx', 'm.io/hub/library/nginx'],
  ['nginx:1.27', 'm.io/hub/library/nginx:1.27'],
  [`nginx:1.27${DIGEST}`, `m.io/hub/library/nginx:1.27${DIGEST}`],
  [`team/app${DIGEST}`, `m.io/hub/team/app${DIGEST}`],
  ['docker.io/nginx', 'm.io/hub/library/nginx'],
  ['index.docker.io/library/nginx', 'm.io/hub/library/nginx'],
  ['bitnami/redis:7', 'm.io/bitnami/redis:7'],
  ['bitnami', 'm.io/hub/library/bitnami'],
  ['bitnami-labs/a', 'm.io/hub/bitnami-labs/a'],
  ['my.app:5000', 'm.io/hub/library/my.app:5000'],
  ['localhost', 'm.io/hub/library/localhost'],
  ['quay.io/team/a/b:1', 'localhost:5000/a/b:1'],
  ...[
    'localhost/app',
    'registry:5000/app',
    'docker.io.example.com/a',
    'quay.io/teams/a',
    'quay.io/team:1',
  ].map((image) => [image, image]),
  ...['', ' nginx', 'Nginx', 'nginx:', 'a//b', 'nginx@sha256:0', '${IMAGE}', 7, null].map((image) => [
    image,
    image,
  ]),
])('%j becomes %j', async (image, expected) => {
  expect(imagesOf((await admit(rules(HUB), running('Pod', image))).object)).toEqual([expected]);
});

test.each(['Pod', 'Deployment'])(
  'an update of a %s rewrites only the image that it changes',
  async (kind) => {
    const { object } = await admit(rules(HUB), running(kind, 'nginx', 'redis:7'), {
      old: running(kind, 'nginx', 'redis:6'),
    });
    expect(imagesOf(object)).toEqual(['nginx', 'm.io/hub/library/redis:7']);
  },
);

test.each(['Pod', 'Job'])("applying a %s's file again gives what is stored", async (kind) => {
  const { object: old } = await admit(rules(HUB), running(kind, 'nginx'));
  expect((await admit(rules(HUB), running(kind, 'nginx'), { old })).object).toEqual(old);
});

test('setFields sees the rewritten image', async () => {
  const when = [{ field: '$container.image', operator: 'Matches', values: ['m.io/*'] }];
  const ruleSet = rules(
    { match: ['pods'], setFields: { fields: [{ field: '$container.tty', value: true, when }] } },
    HUB,
  );
  expect(patchOf(await admit(ruleSet, running('Pod', 'nginx')))).toHaveLength(2);
});

const writing = (entry) => ({ match: ['deploy'], setFields: { fields: [entry] } });
const sidecar = (image) => writing({ field: '$pod.spec.containers', append: [{ name: 'proxy', image }] });

test.each([
  [
    [mirror(['docker.io', 'docker.io/mine'])],
    'prefixes[0].to: images under docker.io/mine would be rewritten again, by from: docker.io',
  ],
  [
    [mirror(['a.io', 'b.io'], ['b.io/x', 'c.io'])],
    'prefixes[0].to: images under b.io would be rewritten again',
  ],
  [
    [mirror(['a.io', 'b.io']), mirror(['b.io', 'c.io'])],
    'would be rewritten again, by from: b.io in rule "rule-1"',
  ],
  [
    [mirror(['nginx', 'b.io'])],
    'prefixes[0].from: "nginx" must be a host and any whole parts, with no tag, * or final /, such as docker.io/library/nginx',
  ],
  [[mirror(['a.io/*', 'b.io'])], 'prefixes[0].from: "a.io/*" must be a host'],
  [[mirror(['a.io', 'https://b.io'])], 'prefixes[0].to: "https://b.io" must be a host'],
  [[{ ...HUB, match: ['svc'] }], 'Service has no pod template'],
  [[HUB, sidecar('envoy:1')], 'write the image "envoy:1" as "m.io/hub/library/envoy:1"'],
  [
    [writing({ field: '$container.image', value: 'pause' }), HUB],
    'write the image "pause" as "m.io/hub/library/pause"',
  ],
  [[HUB, writing({ field: '$container.image', from: 'metadata.annotations.image' })], 'is also written by'],
])('loading refuses case %#', (entries, message) => {
  expect(() => rules(...entries)).toThrow(message);
});

test('a rule may append a container whose image stays, or remove one', () => {
  const removing = writing({ field: '$pod.spec.initContainers[name=old]', remove: true });
  expect(rules(HUB, sidecar('m.io/hub/library/envoy:1'), removing).warnings).toEqual([]);
});

test('loading warns of a prefix that an earlier one hides', () => {
  expect(rules(mirror(['a.io', 'b.io'], ['a.io/x', 'c.io'])).warnings).toEqual([
    expect.stringContaining('prefixes[1].from: prefixes[0] matches all'),
  ]);
});

test('what loads is never rewritten twice, and the pattern for CEL misses no image', () => {
  const part = fc.constantFrom('library', 'a', 'b.c', 'localhost');
  const host = fc.constantFrom('docker.io', 'index.docker.io', 'b.c', 'b.c:1', 'localhost');
  const prefix = fc
    .tuple(host, fc.array(part, { maxLength: 2 }))
    .map((parts) => parsePrefix(parts.flat().join('/')));
  const image = fc
    .tuple(
      fc.array(host, { maxLength: 1 }),
      fc.array(part, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', ':1', DIGEST),
    )
    .map(([start, parts, suffix]) => [...start, ...parts].join('/') + suffix);
  let count = 0;
  fc.assert(
    fc.property(
      fc.array(fc.record({ from: prefix, to: prefix }), { minLength: 1, maxLength: 2 }),
      image,
      (prefixes, text) => {
        const result = rewritten(text, prefixes);
        if (result === undefined) return;
        expect(text).toMatch(new RegExp(patternOf(prefixes)));
        if (prefixes.some(({ to }) => prefixMatching(to, prefixes))) return;
        count++;
        expect(rewritten(result, prefixes)).toBeUndefined();
      },
    ),
    { seed: 1, numRuns: 20_000 },
  );
  expect(count).toBeGreaterThan(500);
});
