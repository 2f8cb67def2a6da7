import { CLI, run, succeed } from '../test/support/processes.js';
import { median, round, timed } from './harness.js';

const COMMANDS = {
  'Node alone': ['-e', '0'],
  '--help': [CLI, '--help'],
  review: [CLI, 'review', 'examples/reviews/plan-create.json'],
};

export default async function startup() {
  const rows = {};
  for (const [name, args] of Object.entries(COMMANDS)) {
    const times = [];
    while (times.length < 41) times.push(await timed(() => succeed(run(process.execPath, args))));
    rows[name] = { 'median ms': round(median(times), 0), 'slowest ms': round(Math.max(...times), 0) };
  }
  return rows;
}
