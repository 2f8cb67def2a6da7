import type { Writable } from 'node:stream';
import { pino, type Logger } from 'pino';

export type { Logger };

const MAX_UNREAD_BYTES = 4 * 2 ** 20;
const BATCH_INTERVAL_MS = 20;
const FLUSH_TIMEOUT_MS = 1000;

/** A logger, and a function to flush its buffered lines. */
export interface Log {
  logger: Logger;
  /** Resolves when all lines are written, or after one second if the output is not being read. */
  flush: () => Promise<void>;
}

/**
 * Creates a logger that never blocks the server. Lines are written in batches. While 4 MiB of output is unread, new
 * lines are dropped and `onDropped` is called for each.
 */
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
  // A closed output, such as a broken pipe, must not crash the server.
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

/** Returns an error's name and stack frames. The message is omitted, since it may quote a Kubernetes object. */
export function redactedStack(error: unknown): string {
  if (!(error instanceof Error)) return typeof error;
  const stack = error.stack ?? '';
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length);
  return error.name + (stack.includes(error.message) ? frames : '');
}
