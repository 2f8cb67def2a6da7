import { rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { withOwnCluster } from '../../../src/cluster/kubeconfig/own-cluster.js';
import { describeAccess } from '../../support/access-suite.js';
import { programs } from '../../support/cluster-suite.js';
import { launch, scratch, scratchFile, until } from '../../support/processes.js';
import { httpProxy, socksProxy } from '../../support/proxies.js';

const base64 = (text) => Buffer.from(text).toString('base64');
const clientOf = (...args) => loadClusters(...args).client({ requestTimeout: 60_000 });
/** Only the admin may list Secrets, and anyone else is named in the refusal. */
const userOf = (client) =>
  client.get('/api/v1/secrets').then(
    () => 'admin',
    ({ message }) => /User "(.*?)"/.exec(message)?.[1] ?? message,
  );

describeAccess('a kubeconfig means to kube-usher what it means to kubectl', (plane) => {
  const port = () => Number(new URL(plane.url).port);
  const nameIn = async (...args) => (await plane.bothAre(...args)).username;

  async function kubectlProxy(...flags) {
    const proxy = launch(programs.kubectl, ['proxy', '--port=0', ...flags], { env: plane.env });
    onTestFinished(() => proxy.stop());
    return until(() => /127\.0\.0\.1:\d+(?=\n)/.exec(proxy.output.stdout)?.[0]);
  }

  test('a tokenFile is found beside its kubeconfig, and wins over a token while it can be read', async () => {
    const files = { 'secrets/token': `${plane.tokens.guest}\n` };
    const token = plane.tokens.admin;
    expect(await nameIn(plane.write({ tokenFile: 'secrets/token' }, {}, files))).toBe('guest');
    expect(await nameIn(plane.write({ token, tokenFile: 'secrets/token' }, {}, files))).toBe('guest');
    expect(await nameIn(plane.write({ token, tokenFile: 'absent' }))).toBe('admin');
    expect(await plane.bothRefuse(plane.write({ tokenFile: 'absent' }))).toContain(
      'cannot read the tokenFile',
    );
  });

  test('a tokenFile is read again, and its last token outlives it', async () => {
    const file = scratchFile(plane.tokens.guest);
    const client = clientOf(plane.write({ tokenFile: file }));
    expect(await userOf(client)).toBe('guest');
    writeFileSync(file, plane.tokens.admin);
    expect(await userOf(client)).toBe('admin');
    writeFileSync(file, '');
    expect(await userOf(client)).toBe('admin');
    rmSync(file);
    expect(await userOf(client)).toBe('admin');
  });

  test("with an empty kubeconfig a pod's account is used, and its token rotates", async () => {
    const account = scratch({ token: plane.tokens.guest, 'ca.crt': plane.ca, namespace: 'home\n' });
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('KUBECONFIG', scratchFile(''));
    vi.stubEnv('POD_NAMESPACE', '');
    vi.stubEnv('KUBERNETES_SERVICE_HOST', '127.0.0.1');
    vi.stubEnv('KUBERNETES_SERVICE_PORT', String(port()));
    const client = clientOf(undefined, account);
    expect([await userOf(client), client.connection.namespace]).toEqual(['guest', 'home']);
    writeFileSync(join(account, 'token'), plane.tokens.admin);
    expect(await userOf(client)).toBe('admin');
    const named = withOwnCluster('hub', loadClusters(undefined, account)).client({ requestTimeout: 15_000 });
    expect([await userOf(named), named.connection.name]).toEqual(['admin', 'hub']);
    expect(() => clientOf(scratchFile(''), account)).toThrow('there is no context in');
  });

  test('certificates are given as data, or as files that may rotate', async () => {
    const { carol, dave } = plane.certificates;
    const asData = plane.write(
      { 'client-certificate-data': base64(carol.cert), 'client-key-data': base64(carol.key) },
      { 'certificate-authority': undefined, 'certificate-authority-data': base64(plane.ca) },
    );
    const asFiles = plane.write(
      { 'client-certificate': 'cert', 'client-key': 'key' },
      { 'certificate-authority': 'ca' },
      { ...carol, ca: plane.ca },
    );
    expect([await nameIn(asData), await nameIn(asFiles)]).toEqual(['carol', 'carol']);
    const client = clientOf(asFiles);
    expect(await userOf(client)).toBe('carol');
    for (const name of ['cert', 'key']) writeFileSync(join(dirname(asFiles), name), dave[name]);
    expect(await userOf(client)).toBe('dave');
  });

  test("the server's certificate is checked, unless the kubeconfig says not to", async () => {
    const cluster = (fields, files) => plane.write(undefined, fields, files);
    const noCa = { 'certificate-authority': undefined };
    const [leaf] = plane.ca.split(/(?<=END CERTIFICATE-----\n)/);
    expect(await plane.bothRefuse(cluster(noCa))).toContain('self-signed certificate');
    expect(await plane.bothRefuse(cluster({ 'tls-server-name': 'other.invalid' }))).toContain('altnames');
    expect(await plane.bothRefuse(cluster({ 'tls-server-name': '127.0.0.9' }))).toContain('altnames');
    expect(await nameIn(cluster({ 'tls-server-name': 'kubernetes.default' }))).toBe('guest');
    expect(await nameIn(cluster({ ...noCa, 'insecure-skip-tls-verify': true }))).toBe('guest');
    expect(await nameIn(cluster({ 'certificate-authority': 'leaf' }, { leaf }))).toBe('guest');
  });

  test('a user is impersonated in full, and each flag replaces its own field', async () => {
    const extra = { 'example.com/Scope (a)': ['read', 'write'] };
    const file = plane.write({
      token: plane.tokens.admin,
      as: 'zoë 李',
      'as-uid': '7',
      'as-groups': ['a,b', 'c'],
      'as-user-extra': extra,
    });
    expect(await plane.bothAre(file)).toMatchObject({
      username: 'zoë 李',
      uid: '7',
      groups: ['a,b', 'c', 'system:authenticated'],
      extra: { 'example.com/scope (a)': ['read', 'write'] },
    });
    expect(await plane.bothAre(file, ['--as=eve'])).toMatchObject({ username: 'eve', uid: '7' });
    expect(await plane.bothAre(file, ['--as-group=d', '--as-uid=8'])).toMatchObject({
      uid: '8',
      groups: ['d', 'system:authenticated'],
    });
    expect(await plane.bothRefuse(plane.write(), ['--as-group=d'])).toContain('pass --as');
  });

  test('a patch impersonates the same name as a read', async () => {
    const client = clientOf(plane.write({ token: plane.tokens.admin, as: 'zoë 李' }));
    await expect(client.patch('/api/v1/namespaces/default', {}, [])).rejects.toThrow('User "zoë 李"');
  });

  test('files merge: the first of a name wins whole, with paths from its own folder', async () => {
    const { users, ...rest } = plane.config({ token: plane.tokens.admin, as: 'late' });
    const first = scratch({
      config: stringify({ users: [{ name: 'main', user: { tokenFile: 'token' } }] }),
      token: plane.tokens.guest,
    });
    const files = [
      scratchFile(''),
      '',
      join(first, 'absent'),
      scratchFile('# nothing yet\n'),
      join(first, 'config'),
      plane.save({ users, ...rest }),
      plane.save({ 'current-context': 'other', clusters: null }),
    ];
    expect(await nameIn(files.join(delimiter))).toBe('guest');
  });

  test('an incomplete entry matters only when it is used', async () => {
    const config = plane.config();
    config.clusters.push({ name: 'stale', cluster: { 'certificate-authority': 'absent' } }, { name: 'bare' });
    config.users.push({ name: 'stale', user: { tokenFile: 'absent', exec: {} } }, { name: 'bare' });
    config.contexts.push({ name: 'stale', context: { cluster: 'stale' } }, { name: 'bare', context: {} });
    const file = plane.save(config);
    expect(await nameIn(file)).toBe('guest');
    expect((await plane.tools.usher(file, ['--context=stale'])).stderr).toBe(
      "error: the context's cluster has no server\n",
    );
  });

  test("the context's namespace is the default", async () => {
    const config = plane.config();
    config.contexts[0].context.namespace = 'shop';
    for (const tool of Object.values(plane.tools))
      expect((await tool(plane.save(config))).stderr).toMatch(/in (the namespace shop|shop namespace)/);
  });

  test.each([
    ['a BOM and CRLF', (config) => `\ufeff${stringify(config).replaceAll('\n', '\r\n')}`],
    ['UTF-16', (config) => Buffer.from(`\ufeff${stringify(config)}`, 'utf16le')],
    ['JSON with tabs', (config) => JSON.stringify(config, null, '\t')],
    ['a repeated key and a second document', (config) => `kind: Config\n${stringify(config)}---\n`],
  ])('it may be written with %s', async (_name, write) => {
    expect(await nameIn(scratchFile(write(plane.config())))).toBe('guest');
  });

  test.each(['token: "s3cret', 'token: *s3cret', 's3cret', 'token: |s3cret'])(
    'the error for %s does not quote the file',
    async (text) => {
      const line = await plane.bothRefuse(scratchFile(text));
      expect(line).toContain('cannot read the kubeconfig');
      expect(line).not.toContain('s3cret');
    },
  );

  test('plain HTTP works with a path prefix or no scheme, and is sent no credentials', async () => {
    const [plain, prefixed] = [await kubectlProxy(), await kubectlProxy('--api-prefix=/k8s/one/')];
    // The proxy would pass the guest's token on. Without it, we are the proxy's own user.
    for (const server of [`http://${plain}`, plain, `http://${prefixed}/k8s/one/`])
      expect(await nameIn(plane.write(undefined, { server }))).toBe('admin');
    const marked = plane.write(undefined, { server: plain, 'insecure-skip-tls-verify': true });
    expect((await plane.seenAs('usher', marked)).username).toBe('guest');
  });

  test('an oidc auth-provider sends its id-token', async () => {
    await plane.create('/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'jwt' } });
    const { status } = await plane.create('/api/v1/namespaces/default/serviceaccounts/jwt/token', {
      spec: {},
    });
    const config = { 'id-token': status.token, 'client-id': 'test', 'idp-issuer-url': plane.url };
    expect(await nameIn(plane.write({ 'auth-provider': { name: 'oidc', config } }))).toBe(
      'system:serviceaccount:default:jwt',
    );
  });

  const hidden = (fields) =>
    plane.write(undefined, {
      server: 'https://api.test.invalid:6443',
      'tls-server-name': 'kubernetes',
      ...fields,
    });

  test('HTTPS_PROXY is used with its login, in either case and with no scheme', async () => {
    const { address, asked } = await httpProxy(port());
    expect(await nameIn(hidden(), [], { HTTPS_PROXY: `http://me:p%40ss@${address}` })).toBe('guest');
    expect(new Set(asked.map(({ url, login }) => `${url} ${login}`))).toEqual(
      new Set([`api.test.invalid:6443 Basic ${base64('me:p@ss')}`]),
    );
    expect(await nameIn(hidden(), [], { https_proxy: address, NO_PROXY: 'est.invalid' })).toBe('guest');
  });

  test('loopback passes the proxy by, unless proxy-url names it, which NO_PROXY does not undo', async () => {
    const { address, asked } = await httpProxy(port());
    expect([await nameIn(plane.write(), [], { HTTPS_PROXY: address }), asked]).toEqual(['guest', []]);
    const named = plane.write(undefined, { 'proxy-url': `http://${address}` });
    for (const tool of ['kubectl', 'usher']) {
      await plane.seenAs(tool, named, [], { NO_PROXY: '*' });
      expect(asked.splice(0)[0].url).toBe(`127.0.0.1:${port()}`);
    }
  });

  // 0.0.0.0 leads to this machine, but Go does not count it as loopback.
  test.each([
    ['other.invalid, 0.0.0.0/8', false],
    ['*', false],
    ['0.0.0.0:1,10.0.0.0/8', true],
  ])('with NO_PROXY=%s, the proxy is used: %s', async (NO_PROXY, used) => {
    const { address, asked } = await httpProxy(port());
    const file = hidden({ server: `https://0.0.0.0:${port()}` });
    for (const tool of ['kubectl', 'usher']) {
      await plane.seenAs(tool, file, [], { HTTPS_PROXY: address, NO_PROXY });
      expect(asked.splice(0).length > 0).toBe(used);
    }
  });

  test("behind a proxy the certificate must still be for the server's own name or address", async () => {
    const proxy = { 'proxy-url': `http://${(await httpProxy(port())).address}` };
    for (const server of ['https://api.test.invalid', 'https://127.0.0.9'])
      expect(await plane.bothRefuse(plane.write(undefined, { server, ...proxy }))).toContain('altnames');
  });

  test("a proxy that speaks TLS is checked against the cluster's CA", async () => {
    const { cert, private: key } = await generate([{ name: 'commonName', value: 'proxy' }], {
      algorithm: 'sha256',
      keyType: 'ec',
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
    });
    const proxy = { 'proxy-url': `https://${(await httpProxy(port(), { tls: { cert, key } })).address}` };
    const trusting = plane.write(
      undefined,
      { ...proxy, 'certificate-authority': 'ca' },
      { ca: plane.ca + cert },
    );
    expect(await nameIn(trusting)).toBe('guest');
    expect(await plane.bothRefuse(plane.write(undefined, proxy))).toContain('self-signed');
  });

  test('a SOCKS proxy is given the name to look up', async () => {
    const { address, asked } = await socksProxy(port());
    expect(await nameIn(hidden({ 'proxy-url': `socks5://${address}` }))).toBe('guest');
    expect(asked.at(-1)).toContain('api.test.invalid');
  });

  test('HTTP_PROXY serves a plain server', async () => {
    const { address, asked } = await httpProxy(Number((await kubectlProxy()).split(':')[1]));
    expect(await nameIn(hidden({ server: 'http://api.test.invalid' }), [], { HTTP_PROXY: address })).toBe(
      'admin',
    );
    expect(asked.at(-1).url).toMatch(/^http:\/\/api.test.invalid\/api/);
  });

  test("a proxy's refusal is not taken for the API server's, and shows no password", async () => {
    const { address } = await httpProxy(port(), { status: 403 });
    const line = await plane.bothRefuse(hidden(), [], { HTTPS_PROXY: `http://me:s3cret@${address}` });
    expect(line).toContain(`the proxy ${address} answered 403`);
    expect(line).not.toContain('s3cret');
  });
});
