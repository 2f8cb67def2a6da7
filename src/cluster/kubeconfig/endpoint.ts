import http from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { InputError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { listAt, valueAt } from '../../base/paths.js';
import { pemReaderFor } from './credential-files.js';
import { isTrueAt, textAt, type KubeconfigEntry } from './files.js';
import { proxyAgent } from './proxy-agent.js';
import { proxyFor, parseUrlOrHost } from './proxy-choice.js';

/** The connection settings of a kubeconfig's cluster, which do not depend on the user. */
export interface Endpoint {
  server: string;
  /** Whether the user's credentials may be sent. False for plain HTTP, unless `insecure-skip-tls-verify` is set. */
  takesCredentials: boolean;
  /** Returns the agent and TLS settings for one request. `signal` is that request's abort signal. */
  options: (signal: AbortSignal) => Promise<RequestOptions>;
  /** Returns `spec.cluster` of the ExecCredential, for a plugin that sets `provideClusterInfo`. */
  execClusterInfo: () => Record<string, Json | undefined>;
}

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

/** Reads the server URL and the TLS and proxy settings of a kubeconfig's cluster. */
export function endpointOf(cluster: KubeconfigEntry): Endpoint {
  const { fields } = cluster;
  const url = serverUrl(textAt(fields, 'server'));
  const secure = url.protocol === 'https:';
  const insecure = isTrueAt(fields, 'insecure-skip-tls-verify');
  const ca = secure ? pemReaderFor(cluster, 'certificate-authority') : undefined;
  const proxy = proxyFor(url, textAt(fields, 'proxy-url'));
  const directAgent = new (secure ? https : http).Agent({ keepAlive: true });
  const { auth, hostname } = urlToHttpOptions(url);
  const name = textAt(fields, 'tls-server-name') ?? hostname ?? '';

  const trustOptions = (): ConnectionOptions => ({
    ca: ca?.(),
    // As in Go, trust every certificate in the CA bundle, even one that is not a root.
    allowPartialTrustChain: true,
    ...(insecure && { rejectUnauthorized: false }),
  });
  // An IP address cannot be a `servername` (SNI). Without one, Node behind a proxy would verify the proxy's name.
  const serverNameOptions: ConnectionOptions = isIP(name)
    ? { servername: '', checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate) }
    : { servername: name };

  return {
    server: url.origin + url.pathname.replace(/\/+$/, ''),
    takesCredentials: secure || insecure,
    async options(signal) {
      const agent = proxy ? await proxyAgent(proxy, secure, trustOptions(), signal) : directAgent;
      return { ...trustOptions(), ...serverNameOptions, auth, agent };
    },
    execClusterInfo: () => ({
      server: fields.server,
      'tls-server-name': textAt(fields, 'tls-server-name'),
      'insecure-skip-tls-verify': insecure || undefined,
      'certificate-authority-data': ca && Buffer.from(ca()).toString('base64'),
      'proxy-url': textAt(fields, 'proxy-url'),
      'disable-compression': isTrueAt(fields, 'disable-compression') || undefined,
      config:
        valueAt(
          listAt(fields, ['extensions']).find((extension) => textAt(extension, 'name') === EXEC_EXTENSION),
          ['extension'],
        ) ?? null,
    }),
  };
}

function serverUrl(server: string | undefined): URL {
  if (server === undefined) throw new InputError("the context's cluster has no server");
  const url = parseUrlOrHost(server);
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url;
  throw new InputError("the server of the context's cluster is not an https:// or http:// URL");
}
