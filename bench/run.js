import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';

// docs/performance.md gives the method of each part, and its current figures.
const QUICK = [
  'throughput',
  'pod',
  'size',
  'parsing',
  'mutate',
  'startup',
  'latency',
  'policies',
  'registration',
  'rollout',
  'cache',
];
const LONG = [
  'limits',
  'soak',
  'backfill',
  'rotation',
  'index',
  'replicas',
  'platform',
  'callers',
  'revocations',
  'churn',
  'controller',
  'audit',
];

const parts = process.argv.length > 2 ? process.argv.slice(2) : QUICK;
if (!parts.every((part) => [...QUICK, ...LONG].includes(part))) {
  console.error(`usage: npm run bench -- [${[...QUICK, ...LONG].join(' ')}]`);
  process.exit(2);
}

const scratch = (process.env.KUBE_USHER_SCRATCH = mkdtempSync(join(tmpdir(), 'kube-usher-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const part of parts) {
  console.log(`\n${part}`);
  console.table(await (await import(`./${part}.js`)).default());
}
process.exit(0);
