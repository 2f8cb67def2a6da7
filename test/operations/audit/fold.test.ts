import { expect, test } from 'vitest';
import { foldIntoControllers } from '../../../src/operations/audit/fold.js';

const audited = (kindName, name, controller, paths = [], namespace = 'shop') => {
  const [kind, group = ''] = kindName.split(/\.(.*)/);
  return {
    served: { group, kind },
    namespace,
    name,
    controller,
    violations: paths.map((path) => ({ rule: 'r', result: 'deny', paths: [path] })),
  };
};
const folded = (...objects) =>
  foldIntoControllers(objects).map(({ name, violations }) => [
    name,
    ...violations.flatMap(({ paths }) => paths),
  ]);

test('a CronJob stands for its Jobs and their Pods, with their paths in its own template', () => {
  expect(
    folded(
      audited('Pod', 'pod', 'Job.batch/job', ['spec.hostPID']),
      audited('Job.batch', 'job', 'CronJob.batch/cron', ['spec.template.spec.hostPID']),
      audited('CronJob.batch', 'cron'),
    ),
  ).toEqual([['cron', 'spec.jobTemplate.spec.template.spec.hostPID']]);
});

test("what only a Pod fails, as in an injected sidecar, is added to its controller's paths", () => {
  expect(
    folded(
      audited('Deployment.apps', 'web', undefined, ['spec.template.spec.containers[0].image']),
      audited('Pod', 'pod', 'Deployment.apps/web', ['spec.containers[0].image', 'spec.containers[1].image']),
    ),
  ).toEqual([['web', 'spec.template.spec.containers[0].image', 'spec.template.spec.containers[1].image']]);
});

test('a controller may be cluster-scoped, but is never in another namespace', () => {
  expect(
    folded(
      audited('Pod', 'a', 'Fleet.example.com/fleet', ['spec.a']),
      audited('Fleet.example.com', 'fleet', undefined, [], ''),
      audited('Pod', 'b', 'Job.batch/job', ['spec.b']),
      audited('Job.batch', 'job', undefined, [], 'other'),
    ),
  ).toEqual([
    ['fleet', 'spec.a'],
    ['b', 'spec.b'],
  ]);
});

test('objects that control each other keep their own findings', () => {
  expect(folded(audited('Pod', 'a', 'Pod/b', ['spec.a']), audited('Pod', 'b', 'Pod/a', ['spec.b']))).toEqual([
    ['a', 'spec.a'],
    ['b', 'spec.b'],
  ]);
});
