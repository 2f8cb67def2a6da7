import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { messageOf } from '../base/errors.js';
import { repeatUntilAborted } from '../base/repeat.js';
import { hasStatusCode, ignoreNotFound } from '../cluster/api-error.js';
import { labelsFor } from '../install/app.js';
import type { Lease } from '../kubernetes/wire.js';
import { WEBHOOK_APP } from '../registration/names.js';
import type { ControllerContext } from './context.js';

/** How long a Lease must stay unchanged before another replica takes it. */
const LEASE_SECONDS = 10;
/** How long a leader goes on without renewing. It is shorter than the Lease, so that it stops before another starts. */
const RENEW_DEADLINE_MS = 7000;
const RETRY_MS = 2000;

/**
 * Competes for the install's Lease, as client-go's leader election does. Calls `onElected` each time that this replica
 * wins, with a signal that aborts when it stops leading. Resolves once the context's signal has aborted and the Lease is
 * released. Expiry is timed on this replica's own clock, so the nodes' clocks need not agree.
 */
export async function runLeaderElection(
  { client, namespace, logger, signal }: ControllerContext,
  onElected: (signal: AbortSignal) => void,
): Promise<void> {
  const { name } = WEBHOOK_APP;
  const collection = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
  const path = `${collection}/${name}`;
  const identity = `${hostname()}_${randomUUID()}`;
  let seen: { lease?: Lease; at: number } = { at: 0 };
  let term: { stop: AbortController; deadline: NodeJS.Timeout } | undefined;

  const writeSpec = (lease: Lease, value: NonNullable<Lease['spec']>): Promise<Lease> =>
    client.patch(path, lease, [{ op: 'add', path: '/spec', value }]);

  /** Takes or renews the Lease, unless another replica holds it. Returns whether this one now does. */
  async function tryToHold(): Promise<boolean> {
    const lease = await ignoreNotFound(client.get<Lease>(path, { signal }));
    if (lease?.spec?.renewTime !== seen.lease?.spec?.renewTime) seen = { lease, at: performance.now() };
    const holder = lease?.spec?.holderIdentity ?? '';
    if (holder !== '' && holder !== identity && performance.now() - seen.at < LEASE_SECONDS * 1000)
      return false;
    // A Lease's times have microseconds.
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    const spec = { holderIdentity: identity, leaseDurationSeconds: LEASE_SECONDS, renewTime };
    seen.lease = lease
      ? await writeSpec(lease, spec)
      : await client.post<Lease>(collection, { metadata: { name, labels: labelsFor(WEBHOOK_APP) }, spec });
    return true;
  }

  function stopLeading(): void {
    if (!term) return;
    term.stop.abort();
    clearTimeout(term.deadline);
    term = undefined;
    logger.info('stopped leading');
  }

  async function compete(): Promise<void> {
    try {
      if (!(await tryToHold())) stopLeading();
      else if (term) term.deadline.refresh();
      else {
        term = { stop: new AbortController(), deadline: setTimeout(stopLeading, RENEW_DEADLINE_MS) };
        logger.info('started leading');
        onElected(term.stop.signal);
      }
    } catch (error) {
      // A conflict means that another replica was first.
      if (!hasStatusCode(error, 409) && !signal.aborted)
        logger.error({ problem: messageOf(error) }, 'cannot hold the Lease');
    }
  }

  await repeatUntilAborted(compete, RETRY_MS, signal);
  stopLeading();
  // If the release fails, the Lease expires by itself.
  if (seen.lease?.spec?.holderIdentity === identity) await writeSpec(seen.lease, {}).catch(() => undefined);
}
