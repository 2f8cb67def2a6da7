import { constants } from 'node:os';

/** The abort reason when SIGINT (Ctrl-C) or SIGTERM stops a command. */
export class Interrupted extends Error {
  override name = 'Interrupted';

  constructor(readonly signal: NodeJS.Signals) {
    super('interrupted');
  }

  /** The exit code that a shell reports for a process killed by this signal. */
  get exitCode(): number {
    return 128 + constants.signals[this.signal];
  }
}

/** Returns a controller that aborts on the first SIGINT or SIGTERM. A second signal kills the process as usual. */
export function abortOnInterrupt(): AbortController {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    controller.abort(new Interrupted(signal));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller;
}
