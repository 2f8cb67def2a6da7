import assert from 'node:assert/strict';
import { CLI, run } from '../test/support/processes.js';
import { container, workload } from '../test/support/workloads.js';
import { controlPlane, REPORT_PEAK, round, timed } from './harness.js';
import { populate } from './populate.js';

const NAMESPACES = 200;

/** A Deployment of three containers, which most of the platform's rules would change, and one would deny. */
const deployment = (index) =>
  workload(
    'Deployment',
    {
      containers: ['app', 'proxy', 'log'].map((name) =>
        container(name, { image: `nginx:1.${index % 30}`, env: [{ name: 'ID', value: `${index}` }] }),
      ),
    },
    { name: `deployment-${index}` },
  );

export default async function audit() {
  const plane = await controlPlane(['--watch-cache=false']);
  await populate(plane, '/api/v1/namespaces', 0, NAMESPACES, (index) => ({
    metadata: { name: `n${index}`, labels: { team: `t${index % 20}` } },
  }));
  const rows = {};
  let stored = 0;
  for (const count of [25_000, 100_000]) {
    for (let index = 0; index < NAMESPACES; index++)
      await populate(
        plane,
        `/apis/apps/v1/namespaces/n${index}/deployments`,
        stored / NAMESPACES,
        count / NAMESPACES,
        deployment,
      );
    stored = count;
    const args = [
      '--import',
      REPORT_PEAK,
      CLI,
      'audit',
      '--rules=examples/platform/rules.yaml',
      '--by=team',
      '-ocsv',
    ];
    let result;
    const ms = await timed(async () => (result = await run(process.execPath, args, { env: plane.env })));
    const [summary, peak] = result.stderr.trim().split('\n').slice(-2);
    assert.match(summary, new RegExp(`: ${count} would be denied`));
    rows[`${count} Deployments`] = {
      findings: result.stdout.match(/\n/g).length - 1,
      seconds: round(ms / 1000, 1),
      'peak RSS MiB': round(Number(peak) / 1024, 0),
    };
  }
  await plane.stop();
  return rows;
}
