import type { Writable } from 'node:stream';
import { pino, type Logger } from 'pino';

export type { Logger };

const MAX_UNREAD_BYTES = 4 * 2 ** 20;
const BATCH_INTERVAL_MS = 20;
const FLUSH_TIMEOUT_MS = 1000;

/** A logger, and a way to wait for its lines. */
export interface Log {
  logger: Logger;
  /** Resolves when all is written, or after a second when nobody reads. */
  flush: () => Promise<void>;
}

/** A log that never makes the server wait: lines go out in batches, and are dropped while nobody reads. */
export function createLog(output: Writable, level: string, onDropped: () => void): Log {
  let batch = '';
  const send = (done?: () => void): void => {
    output.write(batch, done);
    batch = '';
  };
  const write = (line: string): void => {
    if (output.writableLength + batch.length > MAX_UNREAD_BYTES) {
      onDropped();
      return;
    }
    if (batch === '') setTimeout(send, BATCH_INTERVAL_MS);
    batch += line;
  };
  // A reader that went away is no reason to stop admitting.
  output.on('error', onDropped);

  return {
    logger: pino({ level, base: null, formatters: { level: (label) => ({ level: label }) } }, { write }),
    flush: () =>
      new Promise((resolve) => {
        setTimeout(resolve, FLUSH_TIMEOUT_MS).unref();
        send(resolve);
      }),
  };
}

/** Where an unexpected error came from. Its message is left out, since it may quote an object. */
export function redactedStack(error: unknown): string {
  if (!(error instanceof Error)) return typeof error;
  const stack = error.stack ?? '';
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length);
  return error.name + (stack.includes(error.message) ? frames : '');
}
