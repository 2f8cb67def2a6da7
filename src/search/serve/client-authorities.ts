import type { TLSSocket } from 'node:tls';
import { messageOf } from '../../base/errors.js';
import { stringAt } from '../../base/paths.js';
import { rested } from '../../base/repeat.js';
import type { Surroundings } from '../../server/serve.js';
import type { Home } from '../access/home.js';
import { frontProxyIn, type FrontProxy } from '../aggregated/front-proxy.js';

const [REFRESH_MS, RETRY_MS] = [60_000, 5000];

/** Has the server take the client certificates that the home cluster takes and, if aggregated, its front proxy's. */
export class ClientAuthorities {
  /** Whether the CA has been asked for once, with whatever result. */
  hasTried = false;
  #authorities = '';
  #proxy?: FrontProxy;

  constructor(
    private readonly home: Pick<Home, 'authentication'>,
    private readonly surroundings: Surroundings,
    private readonly isAggregated: boolean,
  ) {}

  /** Whether a connection's certificate is from the home's CA for users. */
  isUser(socket: TLSSocket): boolean {
    return this.surroundings.clientCertificates.isVerified(socket, this.#authorities);
  }

  /** The front proxy, if a connection's certificate is from its CA. */
  proxyFor(socket: TLSSocket): FrontProxy | undefined {
    const proxy = this.#proxy;
    return proxy && this.surroundings.clientCertificates.isVerified(socket, proxy.authorities)
      ? proxy
      : undefined;
  }

  /** Runs until the server stops. It never rejects. */
  async follow(): Promise<void> {
    const { logger, signal } = this.surroundings;
    let [waitMs, lastProblem] = [0, ''];
    while (await rested(waitMs, signal)) {
      try {
        await this.#refresh();
        [waitMs, lastProblem] = [REFRESH_MS, ''];
      } catch (error) {
        const problem = messageOf(error);
        if (problem !== lastProblem && !signal.aborted)
          logger.warn({ problem }, "cannot read the home cluster's client CA");
        [waitMs, lastProblem] = [RETRY_MS, problem];
      }
      this.hasTried = true;
    }
  }

  async #refresh(): Promise<void> {
    const { clientCertificates, logger } = this.surroundings;
    const data = await this.home.authentication();
    const proxy = this.isAggregated ? frontProxyIn(data) : undefined;
    if (proxy?.authorities === '' && this.#proxy?.authorities !== '')
      logger.error(
        'the home has no --requestheader-client-ca-file, so queries through its API server get 401',
      );
    [this.#authorities, this.#proxy] = [stringAt(data, ['client-ca-file']), proxy];
    clientCertificates.askFor([this.#authorities, proxy?.authorities ?? '']);
  }
}
