import type { TLSSocket } from 'node:tls';
import { messageOf } from '../../base/errors.js';
import { sleepUnlessAborted } from '../../base/repeat.js';
import type { ServerContext } from '../../server/serve.js';
import type { HomeCluster } from '../access/home-cluster.js';
import { frontProxyIn, type FrontProxy } from '../aggregated/front-proxy.js';

const [REFRESH_INTERVAL_MS, RETRY_INTERVAL_MS] = [60_000, 5000];

/**
 * Keeps the server's trusted client CAs in sync with the home cluster's: the CA for user certificates and, for an
 * aggregated index, the front proxy's CA.
 */
export class ClientCas {
  /** Whether the first attempt to read the CAs has finished, successfully or not. */
  isFirstLoadDone = false;
  #userCa = '';
  #proxy?: FrontProxy;

  constructor(
    private readonly home: Pick<HomeCluster, 'readAuthConfigMap'>,
    private readonly context: ServerContext,
    private readonly isAggregated: boolean,
  ) {}

  /** Checks whether the home cluster's CA for users signed a connection's client certificate. */
  isFromUserCa(socket: TLSSocket): boolean {
    return this.context.clientCertVerifier.isVerified(socket, this.#userCa);
  }

  /** Returns the front proxy's settings if its CA signed the connection's certificate, or else `undefined`. */
  proxyFor(socket: TLSSocket): FrontProxy | undefined {
    const proxy = this.#proxy;
    return proxy && this.context.clientCertVerifier.isVerified(socket, proxy.ca) ? proxy : undefined;
  }

  /** Reloads the CAs until the server stops. Never rejects. */
  async refreshPeriodically(): Promise<void> {
    const { logger, signal } = this.context;
    let [waitMs, lastProblem] = [0, ''];
    while (await sleepUnlessAborted(waitMs, signal)) {
      try {
        await this.#refresh();
        [waitMs, lastProblem] = [REFRESH_INTERVAL_MS, ''];
      } catch (error) {
        const problem = messageOf(error);
        if (problem !== lastProblem && !signal.aborted)
          logger.warn({ problem }, "cannot read the home cluster's client CA");
        [waitMs, lastProblem] = [RETRY_INTERVAL_MS, problem];
      }
      this.isFirstLoadDone = true;
    }
  }

  async #refresh(): Promise<void> {
    const { clientCertVerifier, logger } = this.context;
    const data = await this.home.readAuthConfigMap();
    const proxy = this.isAggregated ? frontProxyIn(data) : undefined;
    if (proxy?.ca === '' && this.#proxy?.ca !== '')
      logger.error(
        'the home has no --requestheader-client-ca-file, so queries through its API server get 401',
      );
    [this.#userCa, this.#proxy] = [data['client-ca-file'] ?? '', proxy];
    clientCertVerifier.setCaBundles([this.#userCa, proxy?.ca ?? '']);
  }
}
