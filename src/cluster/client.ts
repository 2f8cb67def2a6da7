import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../kubernetes/input-error.js';
import type { JsonMap } from '../kubernetes/json.js';
import { stringifyJson } from '../kubernetes/json-text.js';
import { RESOURCE_VERSION } from '../kubernetes/objects.js';
import type { PatchOperation } from '../kubernetes/patch.js';
import { stringAt } from '../kubernetes/paths.js';
import { ApiError } from './api-error.js';
import { parseAnswer, watchEvents, type WatchEvent } from './watch-lines.js';

export interface Connection {
  /** The kubeconfig context. */
  name: string;
  server: string;
  /** The context's namespace. */
  namespace: string;
  /** Asked for each request, since tokens expire. */
  credentials: () => Promise<RequestOptions>;
  timeoutMs: number;
}

export interface Call {
  query?: Record<string, string>;
  /** Asks for metadata alone, where the server can do that. */
  metadataOnly?: boolean;
}

interface Exchange extends Call {
  patch?: readonly PatchOperation[];
  timeoutMs?: number;
}

/** Raw JSON over HTTP: the generated client's models drop fields, and it loses continue tokens. */
export class ApiClient {
  constructor(readonly connection: Connection) {}

  get(path: string, call: Call = {}): Promise<JsonMap> {
    return this.#json(path, call);
  }

  /** Patches the object as it was read. If it has changed since, the answer is 409. */
  patch(path: string, asRead: JsonMap, operations: readonly PatchOperation[]): Promise<JsonMap> {
    const guard = {
      op: 'replace',
      path: '/metadata/resourceVersion',
      value: stringAt(asRead, RESOURCE_VERSION),
    } as const;
    return this.#json(path, { query: { fieldManager: 'kube-usher' }, patch: [guard, ...operations] });
  }

  /** Calls `onOpen` once the server has accepted the watch. */
  async *watch(
    path: string,
    call: Call & { timeoutMs: number },
    onOpen: () => void,
  ): AsyncGenerator<WatchEvent> {
    const deadline = AbortSignal.timeout(call.timeoutMs);
    try {
      const response = await this.#open(path, { ...call, query: { ...call.query, watch: 'true' } }, deadline);
      onOpen();
      yield* watchEvents(response.setEncoding('utf8'));
    } catch (error) {
      throw this.#explain(error, deadline, call.timeoutMs);
    }
  }

  async #json(path: string, exchange: Exchange): Promise<JsonMap> {
    const { timeoutMs, server } = this.connection;
    // AbortSignal.timeout would hold every finished request in memory until its time was up.
    const expiry = new AbortController();
    const timer = setTimeout(() => expiry.abort(), timeoutMs);
    try {
      const answer = parseAnswer(await text(await this.#open(path, exchange, expiry.signal)));
      if (!answer) throw new ApiError(`${server} did not answer with JSON; is it an API server?`);
      return answer;
    } catch (error) {
      throw this.#explain(error, expiry.signal, timeoutMs);
    } finally {
      clearTimeout(timer);
    }
  }

  async #open(path: string, exchange: Exchange, deadline: AbortSignal): Promise<IncomingMessage> {
    const giveUpAt = performance.now() + this.connection.timeoutMs;
    for (;;) {
      const response = await this.#send(path, exchange, deadline);
      const code = response.statusCode ?? 0;
      if (code < 300) return response;
      const refusal = ApiError.fromStatus(parseAnswer(await text(response)) ?? null, code);
      const waitMs = 1000 * (Number(response.headers['retry-after']) || 1);
      if (code !== 429 || performance.now() + waitMs > giveUpAt) throw refusal;
      await sleep(waitMs);
    }
  }

  #send(
    path: string,
    { query, metadataOnly, patch }: Exchange,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const url = new URL(this.connection.server.replace(/\/$/, '') + path);
    url.search = new URLSearchParams(query).toString();
    const as = query?.watch ? 'PartialObjectMetadata' : 'PartialObjectMetadataList';
    const headers = {
      accept: metadataOnly
        ? `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`
        : 'application/json',
      'user-agent': 'kube-usher',
      ...(patch && { 'content-type': 'application/json-patch+json' }),
    };
    return new Promise((resolve, reject) => {
      // The deadline also covers a credential plugin that hangs.
      const onDeadline = (): void => reject(new Error('no credentials in time'));
      signal.addEventListener('abort', onDeadline, { once: true });
      const start = (options: RequestOptions): void => {
        const request = {
          ...options,
          method: patch ? 'PATCH' : 'GET',
          headers: Object.assign(headers, options.headers),
          signal,
        };
        (url.protocol === 'http:' ? http : https)
          .request(url, request, resolve)
          .on('error', reject)
          .end(patch && stringifyJson(patch));
      };
      this.connection
        .credentials()
        .finally(() => signal.removeEventListener('abort', onDeadline))
        .then(start)
        .catch(reject);
    });
  }

  #explain(error: unknown, deadline: AbortSignal, timeoutMs: number): ApiError {
    if (error instanceof ApiError) return error;
    const cause = deadline.aborted
      ? `no answer within ${timeoutMs / 1000} s`
      : messageOf(error).trim() || 'the connection failed';
    return new ApiError(
      `cannot reach ${this.connection.server}: ${cause}; check the context and the network`,
    );
  }
}
