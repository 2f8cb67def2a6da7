import { InputError } from '../../base/errors.js';
import { isMap, type JsonMap } from '../../base/json.js';
import { unlessAborted, type Deadline } from '../deadline.js';
import { fileReaderFor, pemReaderFor, type TextReader } from './credential-files.js';
import type { Credentials } from './credentials.js';
import type { Endpoint } from './endpoint.js';
import { execCommandOf } from './exec-command.js';
import { ExecPlugin } from './exec-plugin.js';
import { isTrueAt, textAt, type KubeconfigEntry } from './files.js';

/** Returns the credentials for one request. */
export type CredentialsProvider = (deadline: Deadline) => Credentials | Promise<Credentials>;

/** Exec plugins keyed by their whole command, so that contexts with the same user share one plugin's credentials. */
export type ExecPluginCache = Map<string, ExecPlugin>;

/**
 * Builds the credentials provider for a kubeconfig user. As in kubectl, a static token, password or client certificate
 * takes precedence, and the exec plugin is then not run.
 */
export function credentialsProviderFor(
  user: KubeconfigEntry,
  endpoint: Endpoint,
  plugins: ExecPluginCache,
): CredentialsProvider {
  const { exec, 'auth-provider': provider } = user.fields;
  const authorization = authorizationOf(user);
  const cert = pemReaderFor(user, 'client-certificate');
  const key = cert && pemReaderFor(user, 'client-key');
  if (cert && !key) throw new InputError("the context's user has a client-certificate but no client-key");
  const staticCredentials = (): Credentials => ({
    authorization: authorization?.(),
    cert: cert?.(),
    key: key?.(),
  });

  if (isMap(exec) && !authorization && !cert) {
    const cluster = isTrueAt(exec, 'provideClusterInfo') ? endpoint.execClusterInfo() : undefined;
    const command = execCommandOf({ fields: exec, folder: user.folder }, cluster);
    const plugin = plugins.get(JSON.stringify(command)) ?? new ExecPlugin(command);
    plugins.set(JSON.stringify(command), plugin);
    return (deadline) => plugin.credentials(deadline);
  }
  if (!isMap(provider) || authorization) return staticCredentials;
  const providerCredentials = authProvider(provider);
  return async ({ signal }) => ({
    ...staticCredentials(),
    ...(await unlessAborted(providerCredentials(), signal)),
  });
}

function authorizationOf(user: KubeconfigEntry): TextReader | undefined {
  const [token, username, password = ''] = ['token', 'username', 'password'].map((key) =>
    textAt(user.fields, key),
  );
  // `token-file` is @kubernetes/client-node's spelling.
  const file =
    fileReaderFor(user, 'tokenFile', token) ?? (token ? undefined : fileReaderFor(user, 'token-file'));
  if (file) return () => `Bearer ${file().trim()}`;
  if (token) return () => `Bearer ${token.trim()}`;
  if (username) return () => `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  return undefined;
}

/** Delegates a legacy `auth-provider` (oidc, gcp, azure) to @kubernetes/client-node, which is imported on demand. */
function authProvider(entry: JsonMap): () => Promise<Credentials> {
  const loading = import('@kubernetes/client-node').then(({ KubeConfig }) => {
    const config = new KubeConfig();
    config.loadFromClusterAndUser(
      { name: 'unused', server: 'https://unused.invalid', skipTLSVerify: false },
      { name: 'user', authProvider: entry },
    );
    return config;
  });
  return async () => {
    const options: Pick<Credentials, 'cert' | 'key'> & { headers: { Authorization?: string } } = {
      headers: {},
    };
    await (await loading).applyToHTTPSOptions(options);
    const { headers, cert, key } = options;
    return { authorization: headers.Authorization, ...(cert && { cert, key }) };
  };
}
