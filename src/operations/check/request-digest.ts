import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { isIPv6 } from 'node:net';
import { messageOf } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { ApiError, hasStatusCode, ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { readResponseBody } from '../../cluster/request.js';
import { tryParseJsonMap } from '../../cluster/watch-events.js';
import { serviceDnsNames } from '../../kubernetes/objects.js';
import type { Service } from '../../kubernetes/wire.js';
import { RULES_DIGEST_PATH } from '../../webhook/rules-digest.js';

/** The Service that a webhook's `clientConfig` names. */
export interface ServiceReference {
  namespace: string;
  name: string;
  port: number;
}

/** What came of asking a server for the digest of its rules. Short of a digest, `why` says what happened. */
export type ServerStatus =
  | { state: 'up'; digest?: string; reason: string }
  | { state: 'down' | 'unknown'; digest?: undefined; reason: string };

const NO_DIGEST: ServerStatus = {
  state: 'up',
  reason: 'it is of a release that does not say, or is behind a proxy that does not pass the question on',
};
/** How Go reports the connection that a server with `--client-ca` ends, since the proxy lacks that certificate. */
const CLOSED_BY_SERVER = /remote error: tls|EOF|connection reset|broken pipe|closed/;
const MAX_RESPONSE_BYTES = 4096;
/** The registration gives the server five seconds too. */
const URL_TIMEOUT_MS = 5000;
/** Outside a cluster, the address of a Service usually leads nowhere, so we do not wait long. */
const SERVICE_TIMEOUT_MS = 2000;

function serverStatusOf(body: Json | undefined): ServerStatus {
  const digest = stringAt(body, ['digest']);
  return digest === '' ? NO_DIGEST : { state: 'up', digest, reason: '' };
}

/** Asks from this machine, whose network may not be the API server's. It sends no credentials. */
export async function requestDigestFromUrl(
  url: string,
  options: Pick<RequestOptions, 'ca' | 'servername' | 'signal'>,
  timeoutMs = URL_TIMEOUT_MS,
): Promise<ServerStatus> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const request = https.get(url + RULES_DIGEST_PATH, { ...options, agent: false });
  timeout.addEventListener('abort', () =>
    request.destroy(new Error(`no answer within ${timeoutMs / 1000} s`)),
  );
  const reached = { tcp: false, tls: false };
  request.on('error', () => undefined);
  request.on('socket', (socket) => {
    socket.once('connect', () => (reached.tcp = true)).once('secureConnect', () => (reached.tls = true));
  });
  try {
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const { statusCode = 0 } = response;
    const text = (await readResponseBody(response, MAX_RESPONSE_BYTES))?.toString() ?? '';
    if (statusCode >= 500) return { state: 'down', reason: `it answered ${statusCode}` };
    return serverStatusOf(tryParseJsonMap(text));
  } catch (error) {
    options.signal?.throwIfAborted();
    if (reached.tls && !timeout.aborted)
      return { state: 'up', reason: 'it closed the connection, as it does with --client-ca' };
    const isRefused = (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
    return {
      state: reached.tcp || isRefused ? 'down' : 'unknown',
      reason: messageOf(error).trim() || 'connection refused',
    };
  }
}

/** Has the API server ask one of a Service's pods, which also shows a firewall between the two. */
export async function requestDigestFromService(
  client: ApiClient,
  service: ServiceReference,
  options: Pick<RequestOptions, 'ca' | 'signal'>,
): Promise<ServerStatus> {
  const { namespace, name, port } = service;
  try {
    const path = `/api/v1/namespaces/${namespace}/services/https:${name}:${port}/proxy${RULES_DIGEST_PATH}`;
    return serverStatusOf(await client.get(path));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const { message: reason, code } = error;
    // A 404 with no Status is the server's own.
    if (code === 404 && error.status === null) return NO_DIGEST;
    if (code === 404 || reason.startsWith('no endpoints available'))
      return requestDigestWithoutProxy(client, service, options);
    if (code === 0 && reason.includes('no answer within'))
      return { state: 'down', reason: 'the API server got no answer from it in time' };
    return { state: code >= 500 && !CLOSED_BY_SERVER.test(reason) ? 'down' : 'unknown', reason };
  }
}

/** The API server's proxy needs endpoints, but its calls of a webhook do not: an ExternalName Service has none. */
async function requestDigestWithoutProxy(
  client: ApiClient,
  { namespace, name, port }: ServiceReference,
  options: Pick<RequestOptions, 'ca' | 'signal'>,
): Promise<ServerStatus> {
  const down: ServerStatus = { state: 'down', reason: 'it has no ready pod' };
  try {
    const path = `/api/v1/namespaces/${namespace}/services/${name}`;
    const service = await ignoreNotFound(client.get<Service>(path));
    if (!service) return { state: 'down', reason: 'there is no such Service' };
    const externalName = service.spec?.externalName ?? '';
    const host = externalName || (service.spec?.clusterIP ?? '');
    if (host === 'None') return down;
    const url = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
    const [servername] = serviceDnsNames(name, namespace);
    const serverStatus = await requestDigestFromUrl(url, { ...options, servername }, SERVICE_TIMEOUT_MS);
    return serverStatus.state === 'up' || externalName !== '' ? serverStatus : down;
  } catch (error) {
    if (hasStatusCode(error, 403)) return down;
    throw error;
  }
}
