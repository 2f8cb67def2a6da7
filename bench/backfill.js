import assert from 'node:assert/strict';
import { widgets } from '../test/support/kinds.js';
import { CLI, run } from '../test/support/processes.js';
import { controlPlane, LABEL_RULE, REPORT_PEAK, reviewOfSize, round, rulesFlag, timed } from './harness.js';
import { populate } from './populate.js';

export default async function backfill() {
  const plane = await controlPlane();
  await plane.define(widgets);
  const { spec } = JSON.parse(reviewOfSize(3600)).request.object;
  const rows = {};
  for (const count of [2000, 20_000]) {
    const namespace = `n${count}`;
    await plane.createNamespace(namespace);
    await populate(plane, widgets.path('', namespace), 0, count, (index) =>
      widgets.object(`w${index}`, spec),
    );
    for (const [status, flags] of Object.entries({ pending: [], fixed: ['--apply', '--qps=10000'] })) {
      const args = [
        '--import',
        REPORT_PEAK,
        CLI,
        'backfill',
        rulesFlag(LABEL_RULE),
        '-n',
        namespace,
        '-ojson',
        ...flags,
      ];
      let result;
      const ms = await timed(async () => (result = await run(process.execPath, args, { env: plane.env })));
      assert.equal(JSON.parse(result.stdout).summary[0][status], count);
      rows[`${count} objects ${flags[0] ?? 'reported'}`] = {
        seconds: round(ms / 1000, 1),
        'peak RSS MiB': round(Number(result.stderr.trim().split('\n').at(-1)) / 1024, 0),
      };
    }
  }
  await plane.stop();
  return rows;
}
