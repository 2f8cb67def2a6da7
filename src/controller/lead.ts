import { coalesceCalls } from '../base/coalesce-calls.js';
import { messageOf } from '../base/errors.js';
import { hasStatusCode } from '../cluster/api-error.js';
import { watchForChanges, type WatchedObject } from '../cluster/watch-for-changes.js';
import { RULE_SETS_PATH, RULES_CONFIG_MAP } from '../registration/names.js';
import { WATCHED_CONFIGURATIONS } from '../webhook/ca-bundle.js';
import type { ControllerContext } from './context.js';
import { Reconciler, RulesChanged } from './reconcile.js';
import type { Revisions } from './revisions.js';

/** The pause after each reconcile. All the changes that arrive during it share the next one. */
const MIN_INTERVAL_MS = 20;
/** Permissions and served kinds are not watched, so a set that waits for one is checked this often. */
const RETRY_MS = 3000;
/** How often sets that are Ready are checked, in case they have lost a permission or a kind. */
const RESYNC_MS = 60_000;

/** Returns the rules ConfigMap, for `watchForChanges`. */
export function watchedConfigMap(namespace: string): WatchedObject {
  return { path: `/api/v1/namespaces/${namespace}/configmaps`, name: RULES_CONFIG_MAP.name };
}

/** Reconciles whenever a RuleSet or an object made from them changes, and on a timer, until the signal aborts. */
export function lead(context: ControllerContext, revisions: Revisions): void {
  const { client, namespace, logger, signal } = context;
  const reconciler = new Reconciler({ ...context, client: client.withSignal(signal) }, revisions);
  let timer: NodeJS.Timeout | undefined;

  /** Reconciles, and returns how long to wait before the next time. */
  async function reconcile(): Promise<number> {
    try {
      return (await reconciler.reconcile()) ? RESYNC_MS : RETRY_MS;
    } catch (error) {
      // These mean that an object has changed, so a watch is about to start the next reconcile.
      const isOutdated = hasStatusCode(error, 409) || error instanceof RulesChanged;
      if (!isOutdated && !signal.aborted)
        logger.error({ problem: messageOf(error) }, 'cannot reconcile the RuleSets');
      return RETRY_MS;
    }
  }

  const run = coalesceCalls(async () => {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(enqueue, await reconcile()).unref();
  }, MIN_INTERVAL_MS);
  const enqueue = (): void => void run();
  watchForChanges(
    context,
    [{ path: RULE_SETS_PATH }, watchedConfigMap(namespace), ...WATCHED_CONFIGURATIONS],
    enqueue,
  );
}
