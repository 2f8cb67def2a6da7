import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import tls from 'node:tls';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DAY } from '../../support/certificates.js';
import { cli, scratchFile } from '../../support/processes.js';
import { accountToken, bearer, createClientCa, fleetConfig } from '../../support/served-index.js';

const base64 = (text) => Buffer.from(text).toString('base64');

/** Rule 1: who a caller is. */
export function identitySuite(home) {
  const sees = (caller) => home.index.sees(caller, 'q=needle');
  const sign = (...args) => home.clientCa.sign(...args);
  const daysFromNow = (from, to) => ({
    notBeforeDate: new Date(Date.now() + from * DAY),
    notAfterDate: new Date(Date.now() + to * DAY),
  });

  describe('rule 1', () => {
    it.each([
      ['a token for the API server', async () => bearer(await accountToken(home.plane, 'robot'))],
      [
        'a token for our audience',
        async () => bearer(await accountToken(home.plane, 'robot', ['kube-usher-index'])),
      ],
      ["a user's certificate", () => sign('ann')],
      ['a certificate with groups', () => sign('bob', ['other', 'team'])],
      [
        'a certificate before a token',
        async () => ({ ...(await sign('ann')), ...bearer(home.plane.tokens.admin) }),
      ],
      [
        'a token beside a foreign certificate',
        async () => ({
          ...(await (await createClientCa()).sign('admin')),
          ...bearer(await accountToken(home.plane, 'robot')),
        }),
      ],
    ])('takes %s', async (_title, caller) => {
      expect(await sees(await caller())).toEqual(['hub/a/one']);
    });

    it.each([
      ['no credentials', () => ({})],
      ['a bad token', () => bearer('not-a-token')],
      ['an empty token', () => bearer('')],
      ['a password', () => ({ headers: { authorization: `Basic ${base64('admin:admin')}` } })],
      [
        'a token for another audience',
        async () => bearer(await accountToken(home.plane, 'robot', ['vault'])),
      ],
      ['a certificate of another CA with the same name', async () => (await createClientCa()).sign('ann')],
      ['an expired certificate', () => sign('ann', [], daysFromNow(-2, -1))],
      ['a certificate that is not valid yet', () => sign('ann', [], daysFromNow(1, 2))],
      ["a server's certificate", () => sign('ann', [], { usage: 'serverAuth' })],
      ['system:anonymous', () => sign('system:anonymous', ['team'])],
    ])('answers 401 to %s, also on a resumed session', async (_title, caller) => {
      const options = { ...(await caller()), agent: new https.Agent() };
      for (const query of ['q=needle', 'limit=bad']) {
        const { status, headers, json } = await home.index.ask(options, query);
        expect([status, headers['www-authenticate'], json.reason]).toEqual([401, 'Bearer', 'Unauthorized']);
      }
    });

    it('lets no header change who a caller is', async () => {
      const headers = {
        'impersonate-user': 'admin',
        'impersonate-group': 'system:masters',
        'x-remote-user': 'admin',
        'x-remote-group': 'system:masters',
        'x-forwarded-user': 'admin',
      };
      expect((await home.index.ask({ headers })).status).toBe(401);
      expect(await sees({ ...(await sign('ann')), headers })).toEqual(['hub/a/one']);
      const admin = bearer(home.plane.tokens.admin).headers;
      expect(await sees({ headers: { ...admin, 'impersonate-user': 'ann' } })).toHaveLength(2);
    });

    it('refuses a second handshake on a connection, which could bring another certificate', async () => {
      const { hostname: host, port } = new URL(home.index.url);
      const ca = readFileSync(home.index.caFile);
      const socket = tls.connect({
        host,
        port: Number(port),
        ca,
        maxVersion: 'TLSv1.2',
        ...(await sign('ann')),
      });
      onTestFinished(() => void socket.destroy());
      await once(socket, 'secureConnect');
      let answer = '';
      socket.on('error', () => {}).on('data', (chunk) => (answer += chunk));
      socket.renegotiate({}, () =>
        socket.write('GET /search HTTP/1.1\r\nHost: index\r\nConnection: close\r\n\r\n'),
      );
      await new Promise((resolve) => socket.once('close', resolve));
      expect(answer).not.toContain('200 OK');
    });

    it('has no token or term in its log, metrics or database', async () => {
      const token = await accountToken(home.plane, 'discreet');
      const secrets = [token, 'a-wrong-token', home.plane.tokens.admin];
      for (const secret of secrets) await home.index.ask(bearer(secret), 'q=hushhush');
      await home.index.ask(await sign('last'));
      await expect.poll(() => home.index.queries().at(-1).user).toBe('last');
      const { folder, output } = home.index;
      const files = readdirSync(folder).filter((name) => name.startsWith('kube-usher.db'));
      const all = [
        output.stdout,
        output.stderr,
        await home.index.metrics(),
        ...files.map((name) => readFileSync(join(folder, name), 'latin1')),
      ].join();
      expect(all).toContain('needle');
      expect([...secrets, 'hushhush'].filter((secret) => all.includes(secret))).toEqual([]);
    });

    it("is given a context's certificate or a file's token by search --server", async () => {
      const { cert, key } = await sign('ann');
      const user = { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) };
      const env = {
        KUBECONFIG: fleetConfig({ admin: { plane: home.plane }, ann: { plane: home.plane, user } }),
      };
      const search = (...args) =>
        cli(['search', '-ojson', `--server=${home.index.url}`, `--ca-file=${home.index.caFile}`, ...args], {
          env,
        });
      const tokenFile = scratchFile(`${await accountToken(home.plane, 'robot', ['kube-usher-index'])}\n`);
      for (const flag of ['--context=ann', `--token-file=${tokenFile}`])
        expect(JSON.parse((await search('needle', flag)).stdout).items).toMatchObject([
          { object: { metadata: { namespace: 'a' } } },
        ]);
      const long = await search('--context=ann', ...Array(16).fill('x'.repeat(1024)));
      expect(long.stderr).toContain('at most 16 KiB');
    });
  });
}
