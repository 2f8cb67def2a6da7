import { constants } from 'node:os';

export interface Interruption {
  signal: AbortSignal;
  /** What a shell reports for the signal that came, if one did. */
  exitCode: () => number | undefined;
}

/** Turns the first SIGINT or SIGTERM into an abort, so that work can end tidily. A second one kills as usual. */
export function interruption(): Interruption {
  const controller = new AbortController();
  let exitCode: number | undefined;
  const interrupt = (name: NodeJS.Signals): void => {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    exitCode = 128 + constants.signals[name];
    controller.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return { signal: controller.signal, exitCode: () => exitCode };
}
