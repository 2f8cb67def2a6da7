import { cli, succeed } from '../test/support/processes.js';
import { median, round, timed } from './harness.js';

export default async function startup() {
  const rows = {};
  for (const args of [['--help'], ['review', 'examples/reviews/plan-create.json']]) {
    const times = [];
    while (times.length < 21) times.push(await timed(() => succeed(cli(args))));
    rows[args[0]] = { 'median ms': round(median(times), 0), 'slowest ms': round(Math.max(...times), 0) };
  }
  return rows;
}
