import { messageOf } from '../base/errors.js';
import { sharedTask } from '../base/shared-task.js';
import { hasCode } from '../cluster/api-error.js';
import { listAndWatch } from '../cluster/list-and-watch.js';
import { paceOf } from './rotation.js';
import { ForeignSecret, SecretKeeper, type KeeperOptions } from './secret-keeper.js';

/** What a keeper needs, and when to stop. */
export interface SharedSecretOptions extends KeeperOptions {
  signal: AbortSignal;
  /** The Secret is someone else's, and there is no earlier pair to go on with. */
  onRefused: (error: ForeignSecret) => void;
}

const ROUND_GAP_MS = 50;

/** Keeps the Secret, the published CAs and the served pair in step. There is no leader: every write is conditional. */
export function followSharedSecret(options: SharedSecretOptions): void {
  const { client, namespace, name, lifetimes, logger, signal } = options;
  const keeper = new SecretKeeper({ ...options, client: client.until(signal) });
  const round = sharedTask(async () => {
    try {
      if (!signal.aborted) await keeper.reconcile();
    } catch (error) {
      if (error === signal.reason) return;
      if (error instanceof ForeignSecret && !keeper.isServing) {
        options.onRefused(error);
        return;
      }
      // A conflict means that another replica did the work first.
      if (hasCode(error, 409)) {
        wake();
        return;
      }
      const advice = hasCode(error, 404) ? '; apply the install again to restore it' : '';
      logger.error(
        { secret: `${namespace}/${name}`, problem: messageOf(error) + advice },
        'cannot keep the certificate current',
      );
    }
  }, ROUND_GAP_MS);
  const wake = (): void => void round();

  const watched = [{ path: `/api/v1/namespaces/${namespace}/secrets`, name }, ...options.publisher.watched];
  for (const object of watched) {
    const collection = {
      path: object.path,
      query: { fieldSelector: `metadata.name=${object.name}` },
      metadataOnly: true,
    };
    const fail = (error: unknown): void =>
      logger.warn({ name: object.name, problem: messageOf(error) }, 'cannot watch for changes');
    void listAndWatch(
      client,
      {
        locate: () => Promise.resolve(collection),
        beginList: () => ({ add: () => undefined, complete: wake }),
        change: wake,
        fail,
      },
      signal,
    );
  }
  const timer = setInterval(wake, paceOf(lifetimes).checkMs);
  signal.addEventListener('abort', () => clearInterval(timer));
  wake();
}
