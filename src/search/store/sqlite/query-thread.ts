import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../base/errors.js';
import type { Matches, Selection } from '../store.js';
import type { SqliteConnection } from './connection.js';
import { findMatches } from './find.js';
import { openToRead } from './open.js';

// The program of a worker thread of `QueryThreads`. It answers one query at a time, on a connection of its own.

/** What a thread is sent: a query with the time that it has left, or word to give up the one under way. */
export type ThreadRequest = { selection: Omit<Selection, 'deadline' | 'signal'>; leftMs: number } | 'abort';

/** What a thread answers. An error loses its class on the way, so it goes by name. */
export type ThreadReply = { matches: Matches } | { error: { name: string; message: string; stack?: string } };

let connection: SqliteConnection | undefined;
let running = new AbortController();

async function answer({ selection, leftMs }: Exclude<ThreadRequest, 'abort'>): Promise<ThreadReply> {
  running = new AbortController();
  try {
    connection ??= openToRead(workerData as string);
    const deadline = performance.now() + leftMs;
    return { matches: await findMatches(connection, { ...selection, deadline, signal: running.signal }) };
  } catch (error) {
    const { name, stack } = error as Error;
    return { error: { name, message: messageOf(error), stack } };
  }
}

function send(reply: ThreadReply): void {
  const objects = 'matches' in reply ? reply.matches.rows.map(({ json }) => json) : [];
  parentPort?.postMessage(
    reply,
    objects.flatMap((json) => (typeof json === 'string' ? [] : (json.buffer as ArrayBuffer))),
  );
}

parentPort?.on('message', (request: ThreadRequest) => {
  if (request === 'abort') running.abort();
  else void answer(request).then(send);
});
