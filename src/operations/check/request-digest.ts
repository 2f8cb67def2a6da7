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

/** The result of asking a webhook server for the digest of its rules. Without a digest, `reason` says what happened. */
export type ServerStatus =
  | { state: 'up'; digest?: string; reason: string }
  | { state: 'down' | 'unknown'; digest?: undefined; reason: string };

const NO_DIGEST: ServerStatus = {
  state: 'up',
  reason: 'it is of a release that does not say, or is behind a proxy that does not pass the question on',
};
/**
 * Matches Go's errors for a connection that the server closed. A server with `--client-ca` closes the connections of
 * the API server's proxy, which lacks the client certificate.
 */
const CLOSED_BY_SERVER = /remote error: tls|EOF|connection reset|broken pipe|closed/;
const MAX_RESPONSE_BYTES = 4096;
/** The same five seconds as the registered webhook's `timeoutSeconds`. */
const URL_TIMEOUT_MS = 5000;
/** Short, because a Service's address is usually unreachable from outside the cluster. */
const SERVICE_TIMEOUT_MS = 2000;

function serverStatusOf(body: Json | undefined): ServerStatus {
  const digest = stringAt(body, ['digest']);
  return digest === '' ? NO_DIGEST : { state: 'up', digest, reason: '' };
}

/** Requests the digest from this machine, whose network may differ from the API server's. No credentials are sent. */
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

/**
 * Requests the digest from one of a Service's pods through the API server's proxy. That also reveals a firewall between
 * the API server and the pods.
 */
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
    // A 404 without a Status body comes from the webhook server, not from the API server.
    if (code === 404 && error.status === null) return NO_DIGEST;
    if (code === 404 || reason.startsWith('no endpoints available'))
      return requestDigestWithoutProxy(client, service, options);
    if (code === 0 && reason.includes('no answer within'))
      return { state: 'down', reason: 'the API server got no answer from it in time' };
    return { state: code >= 500 && !CLOSED_BY_SERVER.test(reason) ? 'down' : 'unknown', reason };
  }
}

/**
 * Requests the digest directly from the Service's address. The API server's proxy needs endpoints, but its webhook
 * calls do not, so a Service without any, such as an ExternalName one, may still work.
 */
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
