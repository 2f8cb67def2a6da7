import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.js';
import type { Surroundings } from '../../server/serve.js';
import type { Home } from '../access/home.js';

const [REFRESH_MS, RETRY_MS] = [60_000, 5000];

/** Has the server take the client certificates that the home cluster takes. */
export class ClientAuthorities {
  /** Whether the CA has been asked for once, with whatever result. */
  hasTried = false;
  #authorities = '';

  constructor(
    private readonly home: Pick<Home, 'clientAuthorities'>,
    private readonly surroundings: Surroundings,
  ) {}

  /** Runs until the server stops. It never rejects. */
  async follow(): Promise<void> {
    const { clientCertificates, logger, signal } = this.surroundings;
    let [waitMs, lastProblem] = [0, ''];
    while (await sleep(waitMs, true, { signal }).catch(() => false)) {
      try {
        const authorities = await this.home.clientAuthorities();
        if (authorities !== this.#authorities) clientCertificates.askFor(authorities);
        [this.#authorities, waitMs, lastProblem] = [authorities, REFRESH_MS, ''];
      } catch (error) {
        const problem = messageOf(error);
        if (problem !== lastProblem && !signal.aborted)
          logger.warn({ problem }, "cannot read the home cluster's client CA");
        [waitMs, lastProblem] = [RETRY_MS, problem];
      }
      this.hasTried = true;
    }
  }
}
