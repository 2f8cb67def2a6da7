import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { freePort, launch, run, succeed, until } from './processes.js';
import { findOrInstall, ROOT } from './programs.js';

/** PostgreSQL will not run as root. */
const ACCOUNT = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** Part of `PASSWORD`, which has characters that a URL must escape. kube-usher must never print it. */
export const SECRET_PART = 'hunter2';
const PASSWORD = `p@ss/${SECRET_PART}#'x`;

function folderOfAccount() {
  const folder = mkdtempSync(join(tmpdir(), 'kube-usher-postgres-'));
  if (ACCOUNT) chownSync(folder, ACCOUNT.uid, ACCOUNT.gid);
  return folder;
}

/**
 * Finds or installs PostgreSQL from conda-forge, in the major version of POSTGRESQL_VERSION. An installation cannot be
 * moved, so if PostgreSQL's account cannot read this clone, it goes in a temporary folder, which `remove` deletes.
 */
export function postgresPrograms() {
  const version = process.env.POSTGRESQL_VERSION || '18';
  const canEnter =
    spawnSync('test', ['-r', join(ROOT, 'package.json')], { ...ACCOUNT, cwd: '/' }).status === 0;
  const elsewhere = canEnter ? undefined : folderOfAccount();
  const names = ['postgres', 'initdb', 'pg_dump', 'psql'];
  return {
    programs: findOrInstall(
      names,
      join(elsewhere ?? '', `postgresql-${version}`),
      [`postgresql=${version}`],
      [],
    ),
    remove: () => elsewhere && rmSync(elsewhere, { recursive: true }),
  };
}

/** A real PostgreSQL on loopback, which asks for passwords. The role `usher` has no special rights. */
export async function startPostgres(programs, settings = { fsync: 'off' }) {
  const [folder, port] = [folderOfAccount(), await freePort()];
  const [data, passwordFile] = [join(folder, 'data'), join(folder, 'password')];
  const options = { ...ACCOUNT, cwd: folder };
  writeFileSync(passwordFile, PASSWORD);
  chmodSync(passwordFile, 0o644);
  const setup = ['--username=admin', `--pwfile=${passwordFile}`, '--auth=scram-sha-256', '--encoding=UTF8'];
  await succeed(run(programs.initdb, [...setup, '--locale=C', '--no-sync', data], options));

  const urlOf = (database, user = 'usher') =>
    `postgres://${user}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${database}`;
  async function sql(database, text, values) {
    const client = new pg.Client(urlOf(database, 'admin')).on('error', () => {});
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }
  let running;
  const server = {
    port,
    /** Writes a file that only the server can read, as PostgreSQL requires of a private key. */
    fileOf(name, text) {
      writeFileSync(join(folder, name), text, { mode: 0o600 });
      if (ACCOUNT) chownSync(join(folder, name), ACCOUNT.uid, ACCOUNT.gid);
      return join(folder, name);
    },
    /** Runs SQL as the superuser. */
    sql: (text, values) => sql('postgres', text, values),
    async start(more = {}) {
      const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings, ...more };
      const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
      running = launch(programs.postgres, ['-D', data, ...flags], options);
      await until(
        () => server.sql('SELECT').catch(() => false),
        () => running.output.stderr,
      );
    },
    /** Stops the server. SIGINT is a clean shutdown, and SIGQUIT forces crash recovery at the next start. */
    halt: (signal = 'SIGINT') => running.stop(signal),
    async stop() {
      await server.halt('SIGQUIT');
      rmSync(folder, { recursive: true, force: true });
    },
    /** Creates a database that `usher` owns. Its `sql` runs as the superuser. */
    async database(clauses = 'OWNER usher') {
      const name = `index_${randomUUID().slice(0, 8)}`;
      await server.sql(`CREATE DATABASE ${name} ${clauses}`);
      return { name, url: urlOf(name), sql: (text, values) => sql(name, text, values) };
    },
  };
  await server.start();
  await server.sql(`CREATE ROLE usher LOGIN PASSWORD ${pg.escapeLiteral(PASSWORD)}`);
  return server;
}
