import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { isIPv6 } from 'node:net';
import { messageOf } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { ApiError, hasCode, unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { readAnswer } from '../../cluster/request.js';
import { parseAnswer } from '../../cluster/watch-lines.js';
import { serviceDnsNames } from '../../kubernetes/objects.js';
import { RULES_DIGEST_PATH } from '../../webhook/rules-digest.js';

/** The Service that a webhook's `clientConfig` names. */
export interface ServiceReference {
  namespace: string;
  name: string;
  port: number;
}

/** What came of asking a server for the digest of its rules. Short of a digest, `why` says what happened. */
export type ServerAnswer =
  | { state: 'up'; digest?: string; why: string }
  | { state: 'down' | 'unknown'; digest?: undefined; why: string };

const NO_DIGEST: ServerAnswer = {
  state: 'up',
  why: 'it is of a release that does not say, or is behind a proxy that does not pass the question on',
};
/** How Go reports the connection that a server with `--client-ca` ends, since the proxy lacks that certificate. */
const CLOSED_BY_SERVER = /remote error: tls|EOF|connection reset|broken pipe|closed/;
const MAX_ANSWER_BYTES = 4096;
/** The registration gives the server five seconds too. */
const URL_TIMEOUT_MS = 5000;
/** Outside a cluster, the address of a Service usually leads nowhere, so we do not wait long. */
const SERVICE_TIMEOUT_MS = 2000;

function answerOf(body: Json | undefined): ServerAnswer {
  const digest = stringAt(body, ['digest']);
  return digest === '' ? NO_DIGEST : { state: 'up', digest, why: '' };
}

/** Asks from this machine, whose network may not be the API server's. It sends no credentials. */
export async function askUrl(
  url: string,
  options: Pick<RequestOptions, 'ca' | 'servername' | 'signal'>,
  timeoutMs = URL_TIMEOUT_MS,
): Promise<ServerAnswer> {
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
    const text = (await readAnswer(response, MAX_ANSWER_BYTES))?.toString() ?? '';
    if (statusCode >= 500) return { state: 'down', why: `it answered ${statusCode}` };
    return answerOf(parseAnswer(text));
  } catch (error) {
    options.signal?.throwIfAborted();
    if (reached.tls && !timeout.aborted)
      return { state: 'up', why: 'it closed the connection, as it does with --client-ca' };
    const isRefused = (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
    return {
      state: reached.tcp || isRefused ? 'down' : 'unknown',
      why: messageOf(error).trim() || 'connection refused',
    };
  }
}

/** Has the API server ask one of a Service's pods, which also shows a firewall between the two. */
export async function askService(
  client: ApiClient,
  service: ServiceReference,
  options: Pick<RequestOptions, 'ca' | 'signal'>,
): Promise<ServerAnswer> {
  const { namespace, name, port } = service;
  try {
    const path = `/api/v1/namespaces/${namespace}/services/https:${name}:${port}/proxy${RULES_DIGEST_PATH}`;
    return answerOf(await client.get(path));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const { message: why, code } = error;
    // A 404 with no Status is the server's own.
    if (code === 404 && error.status === null) return NO_DIGEST;
    if (code === 404 || why.startsWith('no endpoints available'))
      return askWithoutEndpoints(client, service, options);
    if (code === 0 && why.includes('no answer within'))
      return { state: 'down', why: 'the API server got no answer from it in time' };
    return { state: code >= 500 && !CLOSED_BY_SERVER.test(why) ? 'down' : 'unknown', why };
  }
}

/** The API server's proxy needs endpoints, but its calls of a webhook do not: an ExternalName Service has none. */
async function askWithoutEndpoints(
  client: ApiClient,
  { namespace, name, port }: ServiceReference,
  options: Pick<RequestOptions, 'ca' | 'signal'>,
): Promise<ServerAnswer> {
  const down: ServerAnswer = { state: 'down', why: 'it has no ready pod' };
  try {
    const service = await unlessMissing(client.get(`/api/v1/namespaces/${namespace}/services/${name}`));
    if (!service) return { state: 'down', why: 'there is no such Service' };
    const externalName = stringAt(service, ['spec', 'externalName']);
    const host = externalName || stringAt(service, ['spec', 'clusterIP']);
    if (host === 'None') return down;
    const url = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
    const [servername] = serviceDnsNames(name, namespace);
    const answer = await askUrl(url, { ...options, servername }, SERVICE_TIMEOUT_MS);
    return answer.state === 'up' || externalName !== '' ? answer : down;
  } catch (error) {
    if (hasCode(error, 403)) return down;
    throw error;
  }
}
