import type { IncomingMessage } from 'node:http';
import type { ReserveHeap } from './json-lazy.js';

/** Rejects a request because of its body, with the HTTP status to respond with. */
export class RequestBodyError extends Error {
  override name = 'RequestBodyError';

  constructor(
    readonly status: 400 | 408 | 413 | 415 | 429,
    message: string,
  ) {
    super(message);
  }
}

const MiB = 2 ** 20;
/**
 * A body up to this size is exempt from the byte budget and may use extra heap, so that large bodies cannot crowd out
 * everyday writes.
 */
const SMALL_BODY_BYTES = 64 * 2 ** 10;
const BODY_HEADROOM_BYTES = 8 * MiB;
/**
 * Limits the bytes in flight beside the body being read. The total budget has room for one body of the maximum size,
 * but must not fill up with smaller ones, whose responses and garbage take memory too.
 */
const OTHER_BODIES_BUDGET_BYTES = 24 * MiB;
const SMALL_BODIES_HEAP_BYTES = 16 * MiB;
const BODY_TIMEOUT_MS = 10_000;
const JSON_TYPE = /^application\/json\s*(;|$)/i;

/** The most memory that one body may take: `maxBytes` as text, and `maxHeap` once parsed. */
export interface BodyLimits {
  maxBytes: number;
  maxHeap: number;
  /** What to call the bodies in error messages, such as "reviews". */
  pluralNoun: string;
}

/** Reads a request's body and passes it to `use`, which must call `reserve` for the heap that it parses it into. */
export type BodyReader = <Value>(
  request: IncomingMessage,
  use: (body: Buffer, reserve: ReserveHeap) => Promise<Value>,
) => Promise<Value>;

/**
 * Creates a body reader with two budgets that concurrent requests share: one for raw bytes, and one for the heap of
 * parsed bodies, which adds up while requests wait. A request holds its share until `use` settles, and gets a 429 if it
 * does not fit.
 */
export function createBodyReader({ maxBytes, maxHeap, pluralNoun }: BodyLimits): BodyReader {
  const tooManyError = (): RequestBodyError =>
    new RequestBodyError(429, `too many large ${pluralNoun} at once; try again`);
  const inFlight = { bytes: 0, heap: 0 };

  return async (request, use) => {
    checkHeaders(request, maxBytes);
    let bytes = 0;
    let heap = 0;
    const reserveBytes = (size: number): RequestBodyError | undefined => {
      if (size > maxBytes) return tooLargeError(maxBytes);
      if (size <= SMALL_BODY_BYTES) return undefined;
      inFlight.bytes += size - bytes;
      bytes = size;
      const fits =
        inFlight.bytes <= maxBytes + BODY_HEADROOM_BYTES &&
        inFlight.bytes - size <= OTHER_BODIES_BUDGET_BYTES;
      return fits ? undefined : tooManyError();
    };
    const reserve: ReserveHeap = (more) => {
      if (inFlight.heap + more > maxHeap + (bytes === 0 ? SMALL_BODIES_HEAP_BYTES : 0)) throw tooManyError();
      inFlight.heap += more;
      heap += more;
    };
    try {
      return await use(await readBody(request, reserveBytes), reserve);
    } finally {
      inFlight.bytes -= bytes;
      inFlight.heap -= heap;
    }
  };
}

function tooLargeError(maxBytes: number): RequestBodyError {
  return new RequestBodyError(413, `the body is larger than ${maxBytes / MiB} MiB`);
}

function checkHeaders({ headers, readableEnded }: IncomingMessage, maxBytes: number): void {
  if (!JSON_TYPE.test(headers['content-type'] ?? ''))
    throw new RequestBodyError(415, 'Content-Type must be application/json');
  if ((headers['content-encoding'] ?? 'identity') !== 'identity')
    throw new RequestBodyError(415, 'the body must not be compressed');
  if (Number(headers['content-length']) > maxBytes) throw tooLargeError(maxBytes);
  if (readableEnded) throw new BodyAlreadyRead();
}

/** Thrown when other middleware has already read the body. Its parser would have rounded large integers. */
export class BodyAlreadyRead extends Error {
  override name = 'BodyAlreadyRead';
  override message = "the body was already read; mount kube-usher's routes before any body parser";
}

function readBody(
  request: IncomingMessage,
  reserveBytes: (size: number) => RequestBodyError | undefined,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(
      () => stop(new RequestBodyError(408, `the body took more than ${BODY_TIMEOUT_MS / 1000} s`)),
      BODY_TIMEOUT_MS,
    );

    /**
     * Stops reading. The rest of a refused body is discarded, since closing could reset the connection before the
     * response is sent.
     */
    function stop(error?: RequestBodyError): void {
      clearTimeout(timer);
      request.off('data', onData).off('end', stop);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks, size));
      chunks.length = 0;
    }
    function onData(chunk: Buffer): void {
      chunks.push(chunk);
      const error = reserveBytes((size += chunk.length));
      if (error) stop(error);
    }
    request
      .on('data', onData)
      .on('end', stop)
      .on('error', () => stop(new RequestBodyError(400, 'the client went away')));
  });
}
