import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

/** A caller with this many unread bytes gets no further answer until they read some. */
export const MAX_UNSENT_BYTES_PER_CALLER = 16 * 2 ** 20;
/** The limit for all callers together. Above it, the connections with the oldest unread answers are closed. */
const MAX_UNSENT_BYTES = 64 * 2 ** 20;

interface UnsentAnswer {
  caller: string;
  bytes: number;
  socket: Socket;
  release: () => void;
}

/** Tracks the answers that are buffered until their callers read them, so that slow readers cannot exhaust memory. */
export class UnsentAnswers {
  /** Oldest first. */
  readonly #answers = new Set<UnsentAnswer>();

  constructor(private readonly onSent: () => void) {}

  isFull(caller: string): boolean {
    return this.#bytesOf((answer) => answer.caller === caller) >= MAX_UNSENT_BYTES_PER_CALLER;
  }

  /** Counts an answer until it has been sent, or its connection has closed. */
  add(caller: string, bytes: number, response: ServerResponse): void {
    // Listen on the socket too: a pipelined response that is still queued gets no event when the socket closes.
    const { socket } = response.req;
    if (socket.destroyed) return;
    const release = (): void => {
      socket.off('close', release);
      if (this.#answers.delete(answer)) this.onSent();
    };
    const answer = { caller, bytes, socket, release };
    response.once('close', release);
    socket.setMaxListeners(0).once('close', release);
    for (const oldest of this.#answers) {
      if (this.#bytesOf(() => true) + bytes <= MAX_UNSENT_BYTES) break;
      oldest.socket.destroy();
      oldest.release();
    }
    this.#answers.add(answer);
  }

  #bytesOf(predicate: (answer: UnsentAnswer) => boolean): number {
    let total = 0;
    for (const answer of this.#answers) if (predicate(answer)) total += answer.bytes;
    return total;
  }
}
