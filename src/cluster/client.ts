import type { IncomingMessage } from 'node:http';
import type { RequestOptions } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../base/errors.js';
import type { JsonMap } from '../base/json.js';
import type { PatchOperation } from '../base/patch.js';
import { stringAt } from '../base/paths.js';
import { APP_NAME } from '../base/product.js';
import { RESOURCE_VERSION } from '../kubernetes/objects.js';
import { ApiError } from './api-error.js';
import { Deadline } from './deadline.js';
import { readAnswer, send, type ApiRequest, type Repeating } from './request.js';
import { waitAfterFailedRead, waitAfterRefusal } from './retry.js';
import { parseAnswer, watchEvents, type WatchEvent } from './watch-lines.js';

/** The headers, TLS settings and agent of one request. */
export interface Credentials extends RequestOptions {
  /** Called after a 401. Where it is given, asking again may bring other credentials. */
  discard?: () => void;
}

/** A cluster, and who we are to it. */
export interface Connection {
  /** The kubeconfig context. */
  name: string;
  /** A URL with no password in it and no slash at its end. */
  server: string;
  /** The context's namespace. */
  namespace: string;
  /** Asked for each request, since tokens expire. Rejects when the deadline's signal aborts. */
  credentials: (deadline: Deadline) => Promise<Credentials>;
  timeoutMs: number;
}

/** The options of one read. */
export interface Call extends Pick<ApiRequest, 'query' | 'metadataOnly'> {
  /** Ends the call at once, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called with the headers of each answer. */
  onHeaders?: (headers: IncomingMessage['headers']) => void;
}

const MAX_REFUSAL_BYTES = 2 ** 23;
const OUR_MANAGER = { fieldManager: APP_NAME };

/** Raw JSON over HTTP: the generated client's models drop fields, and it loses continue tokens. */
export class ApiClient {
  constructor(
    readonly connection: Connection,
    private readonly signal?: AbortSignal,
  ) {}

  /** A client whose reads all end on the signal. Its writes run to their end, so that their outcome is known. */
  until(signal: AbortSignal): ApiClient {
    return new ApiClient(this.connection, signal);
  }

  get(path: string, call: Call = {}): Promise<JsonMap> {
    return this.#json({ ...call, path, signal: call.signal ?? this.signal });
  }

  /** An answer and its size, or nothing if it is larger than `maxBytes`. No more than that is read. */
  async getUpTo(
    maxBytes: number,
    path: string,
    call: Repeating<Call> = {},
  ): Promise<{ answer: JsonMap; bytes: number } | undefined> {
    const body = await this.#body({ ...call, path, signal: call.signal ?? this.signal }, maxBytes);
    return body && { answer: this.#parse(body), bytes: body.length };
  }

  /** Patches the object as it was read. If it has changed since, the answer is 409. */
  patch(path: string, asRead: JsonMap, operations: readonly PatchOperation[]): Promise<JsonMap> {
    const guard = {
      op: 'replace',
      path: '/metadata/resourceVersion',
      value: stringAt(asRead, RESOURCE_VERSION),
    } as const;
    return this.#json({ path, query: OUR_MANAGER, write: { method: 'PATCH', body: [guard, ...operations] } });
  }

  /** Creates an object, or asks for a review. It is not sent again after a broken connection. */
  post(
    path: string,
    body: JsonMap,
    { query, signal }: Pick<Call, 'query' | 'signal'> = {},
  ): Promise<JsonMap> {
    return this.#json({ path, query: { ...OUR_MANAGER, ...query }, signal, write: { method: 'POST', body } });
  }

  /** Calls `onOpen` once the server has accepted the watch. */
  async *watch(
    path: string,
    call: Call & { timeoutMs: number },
    onOpen: () => void,
  ): AsyncGenerator<WatchEvent> {
    const deadline = new Deadline(call.timeoutMs, call.signal ?? this.signal);
    try {
      const request = { ...call, path, query: { ...call.query, watch: 'true' } };
      const response = await this.#exchange(request, deadline, (opened) => opened);
      onOpen();
      for await (const event of watchEvents(response.setEncoding('utf8'))) {
        deadline.caller?.throwIfAborted();
        yield event;
      }
      deadline.signal.throwIfAborted();
    } catch (error) {
      throw this.#explain(error, deadline);
    } finally {
      deadline.end();
    }
  }

  async #json(request: ApiRequest & Call): Promise<JsonMap> {
    return this.#parse(await this.#body(request, Infinity));
  }

  #parse(body?: Buffer): JsonMap {
    const answer = body && parseAnswer(body.toString());
    if (answer) return answer;
    throw new ApiError(`${this.connection.server} did not answer with JSON; is it an API server?`);
  }

  async #body(request: Repeating<ApiRequest & Call>, maxBytes: number): Promise<Buffer | undefined> {
    const deadline = new Deadline(this.connection.timeoutMs, request.signal);
    try {
      const body = await this.#exchange(request, deadline, (response) => readAnswer(response, maxBytes));
      deadline.signal.throwIfAborted();
      return body;
    } catch (error) {
      throw this.#explain(error, deadline);
    } finally {
      deadline.end();
    }
  }

  /** Sends a request until `read` has taken a good answer, or another try is of no use or would come too late. */
  async #exchange<Value>(
    request: Repeating<ApiRequest & Call>,
    deadline: Deadline,
    read: (response: IncomingMessage) => Value | Promise<Value>,
  ): Promise<Value> {
    const { server, timeoutMs } = this.connection;
    let renewed = false;
    for (let retries = 0; ; retries++) {
      const { discard, ...options } = await this.connection.credentials(deadline);
      let failure: unknown;
      let waitMs: number | undefined;
      try {
        const response = await send(server, request, options, deadline.signal);
        request.onHeaders?.(response.headers);
        const code = response.statusCode ?? 0;
        if (code < 300) return await read(response);
        failure = await refusalIn(response);
        waitMs = waitAfterRefusal(response, retries);
        if (code === 401 && discard) {
          discard();
          if (!renewed) waitMs = 0;
          renewed = true;
        }
      } catch (error) {
        failure = error;
        if (!request.write) waitMs = waitAfterFailedRead(error, retries);
      }
      if (waitMs === undefined || deadline.elapsedMs + waitMs > timeoutMs) throw failure;
      await sleep(waitMs, undefined, { signal: deadline.signal });
    }
  }

  #explain(error: unknown, { caller, signal, ms }: Deadline): unknown {
    if (caller?.aborted) return caller.reason;
    if (error instanceof ApiError) return error;
    if (error instanceof InputError) return new ApiError(error.message);
    const cause = signal.aborted
      ? `no answer within ${ms / 1000} s`
      : messageOf(error).trim() || 'the connection failed';
    return new ApiError(
      `cannot reach ${this.connection.server}: ${cause}; check the context and the network`,
    );
  }
}

async function refusalIn(response: IncomingMessage): Promise<ApiError> {
  const body = await readAnswer(response, MAX_REFUSAL_BYTES);
  return ApiError.fromStatus(parseAnswer(body?.toString() ?? '') ?? null, response.statusCode);
}
