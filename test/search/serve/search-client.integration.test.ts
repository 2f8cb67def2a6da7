import { once } from 'node:events';
import https from 'node:https';
import { generate } from 'selfsigned';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { cli, scratchFile } from '../../support/processes.js';

describe('search --server', () => {
  let server, url, caFile, env, requests;

  beforeAll(async () => {
    const { cert, private: key } = await generate([{ name: 'commonName', value: 'index' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
    });
    server = https.createServer({ cert, key }, ({ url: path, headers }, response) => {
      requests.push(headers);
      if (path.startsWith('/moved')) response.writeHead(307, { location: `${url}/search` });
      response.end('{"items":[],"facets":{},"continue":null,"stale":[]}');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    [url, caFile] = [`https://127.0.0.1:${server.address().port}`, scratchFile(cert)];
    const config = {
      clusters: [{ name: 'lax', cluster: { server: url, 'insecure-skip-tls-verify': true } }],
      users: [{ name: 'ann', user: { token: 'anns-token', as: 'admin' } }],
      contexts: [{ name: 'lax', context: { cluster: 'lax', user: 'ann' } }],
      'current-context': 'lax',
    };
    env = { KUBECONFIG: scratchFile(JSON.stringify(config)), NODE_TLS_REJECT_UNAUTHORIZED: '0' };
  });
  beforeEach(() => void (requests = []));
  afterAll(() => void server.close());

  const search = (...args) => cli(['search', ...args], { env });

  it("sends a named context's token, and none of its other headers", async () => {
    expect((await search(`--server=${url}`, `--ca-file=${caFile}`, '--context=lax')).code).toBe(0);
    expect(requests).toMatchObject([{ authorization: 'Bearer anns-token' }]);
    expect(requests[0]).not.toHaveProperty('impersonate-user');
  });

  it.each([
    [
      'with no credentials named',
      () => [`--server=${url}`, `--ca-file=${caFile}`],
      '--context or --token-file',
    ],
    ['over TLS that is not verified', () => [`--server=${url}`, '--context=lax'], '--ca-file'],
    ['over HTTP', () => [`--server=${url.replace('https', 'http')}`, '--context=lax'], 'only over TLS'],
  ])('sends nothing %s', async (_title, args, message) => {
    expect(await search(...args())).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(requests).toEqual([]);
  });

  it('follows no redirect', async () => {
    const { code, stderr } = await search(`--server=${url}/moved`, `--ca-file=${caFile}`, '--context=lax');
    expect([code, stderr]).toEqual([2, expect.stringContaining('never followed')]);
    expect(requests).toHaveLength(1);
  });
});
