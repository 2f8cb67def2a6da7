import type { ApiClient } from '../cluster/client.js';
import type { Logger } from '../telemetry/logger.js';

/** What each part of the controller works with. The part stops when `signal` aborts. */
export interface ControllerContext {
  client: ApiClient;
  /** The install's namespace, which has the Service, the Lease and the rules ConfigMap. */
  namespace: string;
  logger: Logger;
  signal: AbortSignal;
}
