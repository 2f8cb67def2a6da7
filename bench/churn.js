import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '../test/support/differential/seeded-random.js';
import { scratch } from '../test/support/processes.js';
import { putInEtcd } from './fleet.js';
import { controlPlane, median, timed } from './harness.js';
import { recorder } from './index-server.js';
import { serveListed, storedObject, timeUntilFound } from './index-stores.js';

const PODS = 10_000;
/** Each load is changes per second, duration in seconds, and the fraction of changes that replace a Pod. */
const LOADS = [
  [200, 60, 0],
  [50, 120, 0],
  [10, 180, 0],
  [50, 120, 0.1],
];

const entryOf = (pod) => [`pods/default/${pod.metadata.name}`, pod];
const podNamed = (name) =>
  storedObject('v1', 'Pod', 'default', name, {
    metadata: { labels: { app: `app-${name.length}`, 'pod-template-hash': name } },
    spec: { containers: [{ name: 'app', image: 'registry.example.com/shop/app:1.2.3' }], nodeName: 'node-1' },
    status: { phase: 'Running', podIP: '10.0.0.1', conditions: [{ type: 'Ready', status: 'True' }] },
  });

/** Bytes that a process has sent to the disk, or given to `write`, whichever is more. */
function bytesWritten(pid) {
  const io = readFileSync(`/proc/${pid}/io`, 'utf8');
  return Math.max(...[/^wchar: (\d+)/m, /^write_bytes: (\d+)/m].map((line) => Number(line.exec(io)[1])));
}

/** What the index writes to its file for a change of a small Pod, and how soon the change shows. */
export default async function churn() {
  const { rows, record } = recorder();
  const { between, chance } = seededRandom('churn');
  const plane = await controlPlane();
  const pods = Array.from({ length: PODS }, (_, at) => podNamed(`pod-${at}`));
  await putInEtcd(plane, pods, entryOf);
  const server = await serveListed(plane, join(scratch(), 'index.db'), ['pods'], { flags: ['--retain=0'] });
  record(
    'a Pod',
    JSON.stringify((await server.ask('admin', { limit: 1 })).json.items[0].object).length,
    'bytes',
  );
  let changes = 0;

  async function change(replacedShare) {
    const at = between(0, PODS - 1);
    if (chance(replacedShare)) {
      await plane.must(
        'DELETE',
        `/api/v1/namespaces/default/pods/${pods[at].metadata.name}?gracePeriodSeconds=0`,
      );
      pods[at] = podNamed(`pod-new-${++changes}`);
    }
    pods[at].status.message = `change${++changes}`;
    await putInEtcd(plane, [pods[at]], entryOf);
  }

  for (const [rate, seconds, replacedShare] of LOADS) {
    const [before, changesBefore, startedAt] = [bytesWritten(server.child.pid), changes, performance.now()];
    const delays = [];
    for (let count = 0; count < rate * seconds; count++) {
      await sleep(startedAt + (count * 1000) / rate - performance.now());
      // Time a dedicated Pod, so that no later change can overwrite the word that is searched for.
      if (count % (rate * 5) === 1) {
        const name = `timed-${++changes}`;
        delays.push(
          timed(() =>
            putInEtcd(plane, [podNamed(name)], entryOf).then(() =>
              timeUntilFound(server, 'admin', { q: name }, 1),
            ),
          ),
        );
      } else await change(replacedShare);
    }
    const name = `${rate} changes a second${replacedShare ? ', with deletions' : ''}`;
    const times = await Promise.all(delays);
    record(
      `${name}: written for each`,
      (bytesWritten(server.child.pid) - before) / (changes - changesBefore) / 1000,
      'kB',
    );
    record(`${name}: shows after, median`, median(times), 'ms');
    record(`${name}: shows after, at worst`, Math.max(...times), 'ms');
  }
  record('a stop, with its scrub', (await timed(() => server.stop('SIGTERM'))) / 1000, 's');
  record('the file', statSync(server.db).size / 1e6, 'MB');
  await plane.stop();
  return rows;
}
