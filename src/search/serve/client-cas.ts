import type { TLSSocket } from 'node:tls';
import { messageOf } from '../../base/errors.js';
import { sleepUnlessAborted } from '../../base/repeat.js';
import type { ServerContext } from '../../server/serve.js';
import type { HomeCluster } from '../access/home-cluster.js';
import { frontProxyIn, type FrontProxy } from '../aggregated/front-proxy.js';

const [REFRESH_INTERVAL_MS, RETRY_INTERVAL_MS] = [60_000, 5000];

/** Has the server take the client certificates that the home cluster takes and, if aggregated, its front proxy's. */
export class ClientCas {
  /** Whether the CA has been asked for once, with whatever result. */
  isFirstLoadDone = false;
  #userCa = '';
  #proxy?: FrontProxy;

  constructor(
    private readonly home: Pick<HomeCluster, 'readAuthConfigMap'>,
    private readonly context: ServerContext,
    private readonly isAggregated: boolean,
  ) {}

  /** Whether a connection's certificate is from the home's CA for users. */
  isFromUserCa(socket: TLSSocket): boolean {
    return this.context.clientCertVerifier.isVerified(socket, this.#userCa);
  }

  /** The front proxy, if a connection's certificate is from its CA. */
  proxyFor(socket: TLSSocket): FrontProxy | undefined {
    const proxy = this.#proxy;
    return proxy && this.context.clientCertVerifier.isVerified(socket, proxy.ca) ? proxy : undefined;
  }

  /** Runs until the server stops. It never rejects. */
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
