import { setTimeout as sleep } from 'node:timers/promises';
import { widgets } from './kinds.js';
import { until } from './processes.js';

export const SHORT_LIFETIMES = ['--cert-lifetime=15s', '--ca-lifetime=45s'];
export const SIZE_RULE = { copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] } };

/**
 * Sends writes that each call the webhook, until both replicas have been replaced, the leaf renewed, the CA rotated and
 * `minimum` writes made. A write counts as failed unless it is stored with the right label.
 */
export async function writeThroughRestartsAndRotation(plane, install, { minimum, pauseMs }) {
  const tally = { writes: 0, failures: [], exitCodes: [] };
  const everyReplica = [...install.replicas];
  const count = (message) =>
    everyReplica.flatMap((replica) => replica.output.stdout.match(new RegExp(message, 'g')) ?? []).length;
  let disturbed = false;

  async function writer(name) {
    await plane.create(widgets.path(), widgets.object(name, {}));
    while (!disturbed || tally.writes < minimum) {
      const size = `s${++tally.writes}`;
      const response = await plane.merge(widgets.path(name), { spec: { size } });
      if (response.status !== 200 || response.json.metadata.labels?.size !== size)
        tally.failures.push(response.text);
      await sleep(pauseMs);
    }
  }

  async function disturb() {
    for (const replica of [...install.replicas]) {
      tally.exitCodes.push((await replica.stop('SIGTERM')).code);
      install.replicas.delete(replica);
      everyReplica.push(await install.startReplica());
    }
    const dropsBefore = count('dropped the old CA');
    await until(() => count('dropped the old CA') > dropsBefore);
    await sleep(1000);
  }

  await Promise.all([writer('first'), writer('second'), disturb().finally(() => (disturbed = true))]);
  return { ...tally, renewals: count('renewed the certificate'), rotations: count('dropped the old CA') };
}
