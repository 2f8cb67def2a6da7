import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import pg from 'pg';
import { generate } from 'selfsigned';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { PostgresServer } from '../../../src/search/store/postgres/server.js';
import { openStore } from '../../../src/search/store/open-store.js';
import { cli, run, scratch, scratchFile, succeed } from '../../support/processes.js';
import { postgres, suitePostgres } from '../../support/stores.js';

const IS_ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
const issue = (name, options) =>
  generate([{ name: 'commonName', value: name }], { keyType: 'ec', algorithm: 'sha256', ...options });

describe.skipIf(!postgres)('the set-up in the docs', () => {
  const server = suitePostgres();

  test('works for an admin who is no superuser', async () => {
    // The page's own role is `usher`, which the test server has already.
    await server.sql("DROP ROLE usher; CREATE ROLE cloud LOGIN CREATEROLE CREATEDB PASSWORD 'cloud'");
    const page = readFileSync('docs/search-postgresql.md', 'utf8').replaceAll(
      'db.example.com',
      `127.0.0.1:${server.port}`,
    );
    const script = /^psql .*?^SQL$/ms.exec(page)[0].replace('ADMIN', 'cloud:cloud');
    const env = { PATH: `${dirname(postgres.psql)}:${process.env.PATH}` };
    await succeed(run('bash', ['-ec', script], { env }));

    const store = await openStore(/KUBE_USHER_DB='([^?]*)/.exec(page)[1]);
    await (await store.join(['eu'])).leave();
    expect(await store.sources()).toEqual([]);
    await store.close();
  });
});

describe.skipIf(!postgres)('TLS, beside psql', () => {
  const server = suitePostgres();
  let url, caFile, tlsSettings;
  beforeAll(async () => {
    ({ url } = await server.database());
    const ca = await issue('a private CA', { extensions: [{ name: 'basicConstraints', cA: true }] });
    const leaf = await issue('db', {
      ca: { cert: ca.cert, key: ca.private },
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }],
    });
    caFile = scratchFile(ca.cert);
    tlsSettings = {
      ssl: 'on',
      ssl_cert_file: server.fileOf('tls.crt', leaf.cert),
      ssl_key_file: server.fileOf('tls.key', leaf.private),
    };
  });

  /** `connections` is a type of pg_hba.conf, which says whether the role `usher` must use TLS, or must not. */
  async function restart(hasTls, connections = 'host') {
    const hba = `host all admin all scram-sha-256\n${connections} all usher all scram-sha-256\n`;
    await server.halt();
    await server.start({ ...(hasTls && tlsSettings), hba_file: server.fileOf('hba.conf', hba) });
  }
  const named = () => url.replace('127.0.0.1', 'localhost');

  // Each of these gives 'tls', 'plain' or 'refused'.
  async function byPsql(target, env) {
    const { code, stdout } = await run(postgres.psql, ['-XAtc', IS_ENCRYPTED, target], {
      env: { HOME: scratch(), ...env },
    });
    return code === 0 ? { t: 'tls', f: 'plain' }[stdout.trim()] : 'refused';
  }
  async function byDriver(config) {
    const client = new pg.Client(config).on('error', () => {});
    try {
      await client.connect();
      return { result: (await client.query(IS_ENCRYPTED)).rows[0].ssl ? 'tls' : 'plain' };
    } catch (error) {
      return { result: 'refused', error };
    } finally {
      void client.end();
    }
  }
  async function byUs(target) {
    const ours = new PostgresServer(target);
    const { result, error } = await byDriver(ours.config);
    return { result, message: error && ours.toStoreError(error).message };
  }

  /** Writes what each error says to write, as a user would, until there is a connection. */
  async function followAdvice(target, triesLeft = 3) {
    const { result, message } = await byUs(target);
    const advice = /write (\S+=\S+)/.exec(message ?? '')?.[1];
    if (!advice || triesLeft === 0) return result;
    return followAdvice(`${target}&${advice.replace('FILE', caFile)}`, triesLeft - 1);
  }

  test.each([
    ['has no TLS', false, 'host'],
    ['offers TLS', true, 'host'],
    ['demands TLS', true, 'hostssl'],
    ['has TLS, but not for this role', true, 'hostnossl'],
  ])(
    'each sslmode connects as psql does, or says what to write, if the server %s',
    async (_title, ...setup) => {
      await restart(...setup);
      // The driver warns of the modes that it will weaken, when it is given a URL as it was written.
      vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
      for (const mode of ['', 'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']) {
        for (const [base, root] of [[named()], [named(), caFile], [url, caFile]]) {
          const keys = ['application_name=test', mode && `sslmode=${mode}`, root && `sslrootcert=${root}`];
          const target = `${base}?${keys.filter(Boolean).join('&')}`;
          const title = target.split('@')[1];
          const [psql, { result }, released] = await Promise.all([
            byPsql(target),
            byUs(target),
            byDriver(target),
          ]);
          // The releases gave the driver the URL as it was, so none has become less safe, and none has stopped working.
          expect.soft(result, title).toBe(released.result);
          if (psql === 'refused') expect.soft(result, title).toBe('refused');
          else if (psql === 'tls' && (mode || root))
            expect.soft(await followAdvice(target), title).toBe('tls');
          // psql chose no TLS, or the URL says nothing of it, which for us means none.
          else expect.soft(await followAdvice(target), title).not.toBe('refused');
        }
      }
      vi.restoreAllMocks();
    },
  );

  test('sslmode=no-verify encrypts with no check, as require does in psql', async () => {
    await restart(true);
    expect([(await byUs(`${url}?sslmode=no-verify`)).result, await byPsql(`${url}?sslmode=require`)]).toEqual(
      ['tls', 'tls'],
    );
  });

  test('sslrootcert=system gives what psql gives, and no mode draws a warning', async () => {
    await restart(true);
    await (await openStore(url)).close();
    const search = (target, env) => cli(['search', '-oname', `--db=${target}`], { env });
    const [{ major }] = await server.sql(
      "SELECT current_setting('server_version_num')::int / 10000 AS major",
    );
    for (const [target, trusted, expected] of [
      [`${named()}?sslrootcert=system`, caFile, ''],
      [`${named()}?sslmode=verify-full&sslrootcert=system`, caFile, ''],
      [`${named()}?sslrootcert=system`, undefined, 'write sslrootcert=FILE'],
      [`${url}?sslrootcert=system`, caFile, 'use a name that the certificate has'],
      [`${named()}?sslmode=require&sslrootcert=system`, caFile, 'needs sslmode=verify-full'],
      [`${named()}?sslmode=disable&sslrootcert=system`, caFile, 'needs sslmode=verify-full'],
    ]) {
      const env = { SSL_CERT_FILE: trusted };
      expect(await search(target, env)).toMatchObject(
        expected
          ? { code: 2, stderr: expect.stringContaining(expected) }
          : { code: 0, stderr: 'nothing found\n' },
      );
      // psql has known this value since version 16.
      if (major >= 16) expect(await byPsql(target, env)).toBe(expected ? 'refused' : 'tls');
    }
    const byNode = { SSL_CERT_FILE: undefined, NODE_EXTRA_CA_CERTS: caFile };
    for (const keys of ['sslrootcert=system', 'sslmode=prefer', 'sslmode=require', 'sslmode=verify-ca'])
      expect(await search(`${named()}?${keys}`, byNode)).toMatchObject({
        code: 0,
        stderr: 'nothing found\n',
      });
  });
});
