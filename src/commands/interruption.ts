import { constants } from 'node:os';

/** The reason of an abort that came from Ctrl-C or SIGTERM. */
export class Interrupted extends Error {
  override name = 'Interrupted';

  constructor(readonly signal: NodeJS.Signals) {
    super('interrupted');
  }

  /** What a shell reports for a process that the signal ended. */
  get exitCode(): number {
    return 128 + constants.signals[this.signal];
  }
}

/** Aborts on the first SIGINT or SIGTERM, so that work can end tidily. A second one kills as usual. */
export function abortOnInterrupt(): AbortController {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    controller.abort(new Interrupted(signal));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller;
}
