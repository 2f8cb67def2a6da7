import assert from 'node:assert/strict';
import { widgets } from '../test/support/kinds.js';
import { runInstall } from '../test/support/local-install.js';
import { cli, succeed } from '../test/support/processes.js';
import {
  SHORT_LIFETIMES,
  SIZE_RULE,
  writeThroughRestartsAndRotation,
} from '../test/support/rolling-writes.js';
import { controlPlane, rulesFlag } from './harness.js';

export default async function rotation() {
  const plane = await controlPlane();
  await plane.define(widgets);
  await plane.apply(await succeed(cli(['manifests', rulesFlag(SIZE_RULE)])));
  const install = await runInstall(plane, SHORT_LIFETIMES);
  await Promise.all([install.startReplica(), install.startReplica()]);
  await plane.admissionSettled();
  const { failures, exitCodes, ...counts } = await writeThroughRestartsAndRotation(plane, install, {
    minimum: 10_000,
    pauseMs: 5,
  });
  await Promise.all([install.stop(), plane.stop()]);
  assert.deepEqual(failures, []);
  return { ...counts, failures: failures.length, 'exit codes of restarted replicas': exitCodes.join() };
}
