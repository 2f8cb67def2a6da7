import { messageOf } from '../base/errors.js';
import { coalesceCalls } from '../base/coalesce-calls.js';
import { hasStatusCode } from '../cluster/api-error.js';
import { watchForChanges } from '../cluster/watch-for-changes.js';
import { rotationTimingOf } from './rotation.js';
import { ForeignSecretError, SecretReconciler, type SecretReconcilerOptions } from './secret-reconciler.js';

/** Options for `watchCertSecret`. Aborting `signal` stops it. */
export interface CertSecretOptions extends SecretReconcilerOptions {
  signal: AbortSignal;
  /**
   * Called if the Secret holds data that kube-usher did not write, and this replica has no earlier key pair to keep
   * serving. If it has one, the error is only logged.
   */
  onForeignSecret: (error: ForeignSecretError) => void;
}

/** The pause after each reconcile. All the changes that arrive during it share the next one. */
const MIN_RECONCILE_INTERVAL_MS = 50;

/**
 * Keeps the serving certificate and its CAs current, in the background. It runs a `SecretReconciler` at start, on a
 * timer, and whenever the Secret changes or an object whose `caBundle` holds the CAs does: a webhook configuration or
 * an APIService. Replicas need no leader election, because every write is conditional on the resourceVersion.
 */
export function watchCertSecret(options: CertSecretOptions): void {
  const { client, namespace, name, lifetimes, logger, signal } = options;
  const reconciler = new SecretReconciler({ ...options, client: client.withSignal(signal) });
  const runReconcile = coalesceCalls(async () => {
    try {
      if (!signal.aborted) await reconciler.reconcile();
    } catch (error) {
      if (error === signal.reason) return;
      if (error instanceof ForeignSecretError && !reconciler.isServing) {
        options.onForeignSecret(error);
        return;
      }
      // A conflict means that another replica did the work first.
      if (hasStatusCode(error, 409)) {
        enqueue();
        return;
      }
      const advice = hasStatusCode(error, 404) ? '; apply the install again to restore it' : '';
      logger.error(
        { secret: `${namespace}/${name}`, problem: messageOf(error) + advice },
        'cannot keep the certificate current',
      );
    }
  }, MIN_RECONCILE_INTERVAL_MS);
  const enqueue = (): void => void runReconcile();

  const watchedObjects = [
    { path: `/api/v1/namespaces/${namespace}/secrets`, name },
    ...options.publisher.watchedObjects,
  ];
  watchForChanges(options, watchedObjects, enqueue);
  const timer = setInterval(enqueue, rotationTimingOf(lifetimes).checkIntervalMs);
  signal.addEventListener('abort', () => clearInterval(timer));
  enqueue();
}
