import { unlessAborted, type Deadline } from '../deadline.js';
import { parseAnswer } from '../watch-lines.js';
import { pluginError, runCommand, type ExecCommand } from './exec-command.js';
import { textAt } from './files.js';
import type { Proof } from './identity.js';

interface Run {
  result: Promise<Proof>;
  stop: AbortController;
  waiting: number;
}

/** A credential plugin. One run serves every request, until its credential expires or is discarded. */
export class ExecPlugin {
  #held?: { proof: Proof; expiresAt: number };
  #run?: Run;

  constructor(private readonly command: ExecCommand) {}

  async proof(deadline: Deadline): Promise<Proof> {
    if (this.#held && Date.now() < this.#held.expiresAt) return this.#held.proof;
    const run = (this.#run ??= this.#start());
    run.waiting++;
    try {
      const result = unlessAborted(run.result, deadline.signal);
      return await (this.command.interactive ? deadline.excluding(result) : result);
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw pluginError(this.command, `gave no answer within ${deadline.ms / 1000} s; see --request-timeout`);
    } finally {
      if (--run.waiting === 0) {
        // This ends a run that nobody waits for any more.
        run.stop.abort();
        this.#run = undefined;
      }
    }
  }

  #start(): Run {
    const stop = new AbortController();
    return {
      stop,
      waiting: 0,
      result: runCommand(this.command, stop.signal).then((text) => this.#hold(text)),
    };
  }

  #hold(output: string): Proof {
    const status = parseAnswer(output)?.status;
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

    const discard = (): void => {
      if (this.#held?.proof === proof) this.#held = undefined;
    };
    const proof: Proof = { authorization: token && `Bearer ${token}`, cert, key, discard };
    this.#held = { proof, expiresAt };
    return proof;
  }
}
