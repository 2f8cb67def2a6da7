import { scratch } from '../test/support/processes.js';
import { load, memoryMiB, reviewOfSize, round, usher } from './harness.js';

export default async function soak() {
  // Start without a certificate, so that memory includes the library that issues one.
  const server = await usher(undefined, { certDir: scratch() });
  const rows = {};
  for (let seconds = 30; seconds <= 300; seconds += 30) {
    const { rate } = await load(server, reviewOfSize(3600), 30);
    rows[`${seconds} s`] = {
      'reviews/s': round(rate, 0),
      'RSS MiB': memoryMiB(server.child.pid, 'VmRSS'),
      'peak MiB': memoryMiB(server.child.pid, 'VmHWM'),
    };
  }
  await server.stop();
  return rows;
}
