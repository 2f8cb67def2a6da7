import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import type { JsonMap } from '../base/json.js';
import { stringifyJson } from '../base/json-text.js';
import type { PatchOperation } from '../base/patch.js';
import { APP_NAME } from '../base/product.js';
import { unlessAborted } from './deadline.js';

/** What one HTTP request asks for. */
export interface ApiRequest {
  path: string;
  query?: Record<string, string>;
  /** Asks for metadata alone, where the server can do that. */
  metadataOnly?: boolean;
  /** Without one, the request is a GET. */
  write?: { method: 'POST'; body: JsonMap } | { method: 'PATCH'; body: readonly PatchOperation[] };
}

/** A request whose query may repeat a parameter. */
export type WithRepeatedParams<Request> = Omit<Request, 'query'> & {
  query?: ApiRequest['query'] | URLSearchParams;
};

const CONTENT_TYPES = { POST: 'application/json', PATCH: 'application/json-patch+json' };

/** Sends a request once, and resolves when the head of the answer has come. An abort may cut its body short. */
export function sendRequest(
  server: string,
  { path, query, metadataOnly, write }: WithRepeatedParams<ApiRequest>,
  options: RequestOptions,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const url = new URL(server + path);
  url.search = new URLSearchParams(query).toString();
  const as = url.searchParams.has('watch') ? 'PartialObjectMetadata' : 'PartialObjectMetadataList';
  const headers = {
    accept: metadataOnly
      ? `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`
      : 'application/json',
    'user-agent': APP_NAME,
    ...(write && { 'content-type': CONTENT_TYPES[write.method] }),
  };
  const method = write?.method ?? 'GET';
  const response = new Promise<IncomingMessage>((resolve, reject) => {
    signal.throwIfAborted();
    const request = (url.protocol === 'http:' ? http : https).request(
      url,
      { ...options, method, headers: Object.assign(headers, options.headers) },
      resolve,
    );
    // Node's own `signal` option throws an uncaught error when it aborts an answer that has all arrived.
    const drop = (): void => void request.destroy();
    signal.addEventListener('abort', drop);
    request.on('error', reject).on('close', () => signal.removeEventListener('abort', drop));
    // With a string for a body, Node would encode the headers' bytes as UTF-8 a second time.
    request.end(write && Buffer.from(stringifyJson(write.body)));
  });
  // Node reports an abort only once a request has its socket, which a proxy may never give.
  return unlessAborted(response, signal);
}

/** The body of an answer. Past `maxBytes` the connection is dropped, and there is none. */
export async function readResponseBody(
  response: IncomingMessage,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, bytes);
}
