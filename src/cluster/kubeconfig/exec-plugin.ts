import { unlessAborted, type Deadline } from '../deadline.js';
import { tryParseJsonMap } from '../watch-events.js';
import { pluginError, runCommand, type ExecCommand } from './exec-command.js';
import { textAt } from './files.js';
import type { Credentials } from './credentials.js';

interface Run {
  result: Promise<Credentials>;
  controller: AbortController;
  waiters: number;
}

/**
 * Runs a credential plugin, and caches the result until it expires or is invalidated. Concurrent requests share one
 * run.
 */
export class ExecPlugin {
  #cached?: { credentials: Credentials; expiresAt: number };
  #run?: Run;

  constructor(private readonly command: ExecCommand) {}

  async credentials(deadline: Deadline): Promise<Credentials> {
    if (this.#cached && Date.now() < this.#cached.expiresAt) return this.#cached.credentials;
    const run = (this.#run ??= this.#start());
    run.waiters++;
    try {
      const result = unlessAborted(run.result, deadline.signal);
      return await (this.command.interactive ? deadline.pauseDuring(result) : result);
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw pluginError(
        this.command,
        `gave no answer within ${deadline.timeoutMs / 1000} s; see --request-timeout`,
      );
    } finally {
      if (--run.waiters === 0) {
        // No request is waiting any more, so kill the plugin if it is still running.
        run.controller.abort();
        this.#run = undefined;
      }
    }
  }

  #start(): Run {
    const controller = new AbortController();
    return {
      controller,
      waiters: 0,
      result: runCommand(this.command, controller.signal).then((text) => this.#parseAndCache(text)),
    };
  }

  #parseAndCache(output: string): Credentials {
    const status = tryParseJsonMap(output)?.status;
    const [token, cert, key, expiry] = [
      'token',
      'clientCertificateData',
      'clientKeyData',
      'expirationTimestamp',
    ].map((field) => textAt(status, field));
    if (!token && !cert && !key)
      throw pluginError(this.command, 'did not print an ExecCredential with a token or a certificate');
    if (!cert !== !key) throw pluginError(this.command, 'gave only one of a certificate and its key');
    const expiresAt = expiry === undefined ? Infinity : Date.parse(expiry);
    if (Number.isNaN(expiresAt))
      throw pluginError(this.command, 'gave an expirationTimestamp that is no time');

    const invalidate = (): void => {
      if (this.#cached?.credentials === credentials) this.#cached = undefined;
    };
    const credentials: Credentials = { authorization: token && `Bearer ${token}`, cert, key, invalidate };
    this.#cached = { credentials, expiresAt };
    return credentials;
  }
}
