import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { recipe } from '../support/recipes.js';

const {
  flag,
  input: [deployment],
  output: [expected],
} = recipe('toleration-and-proxy');

describeWithCluster('the toleration-and-proxy recipe', (plane) => {
  let server;
  beforeAll(async () => void (server = await plane.serve([flag])));
  afterAll(() => server?.stop());

  test.each([
    ['client', []],
    ['server', ['--server-side']],
  ])('both are appended, and a second %s-side apply changes nothing', async (name, flags) => {
    const apply = async () => {
      await plane.apply({ ...deployment, metadata: { name } }, ...flags);
      return plane.get(`/apis/apps/v1/namespaces/default/deployments/${name}`);
    };
    const first = await apply();
    expect(first.spec).toMatchObject(expected.spec);
    expect(await apply()).toEqual(first);
  });
});
