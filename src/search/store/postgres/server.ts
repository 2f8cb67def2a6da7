import pg from 'pg';
import { InputError, messageOf } from '../../../base/errors.js';
import { StoreError } from '../store.js';
import { tlsAdvice, withTlsSettings } from './tls.js';

/** Runs one statement, and gives its rows. A failure is a `StoreError`, whose cause is PostgreSQL's code for it. */
export type RunSql = <Row extends object = never>(sql: string, values?: unknown[]) => Promise<Row[]>;

const CONNECT_TIMEOUT_MS = 5000;
/** A compiled or parallel plan costs more to start than most queries take, and would take cores from the others. */
const COMMON_SETTINGS = {
  search_path: 'kube_usher',
  work_mem: '64MB',
  jit: 'off',
  max_parallel_workers_per_gather: '0',
};

/** The database that a URL names. Only the driver gets the URL, so that no message can hold its password. */
export class PostgresServer {
  readonly config: pg.ClientConfig;
  readonly redactedLocation: string;

  constructor(url: string) {
    this.config = {
      // A Secret that was made from a file ends in a line break.
      connectionString: withTlsSettings(url.trim()),
      fallback_application_name: 'kube-usher',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
    };
    // The driver would take a part of such a password for the host or the database, and name it.
    if (/\/\/[^/?#]*[/?#].*@/s.test(url))
      throw new InputError('in the URL of --db, write / ? # and @ in a password as %2F %3F %23 and %40');
    if (/\bpassword\s*=/i.test(url.replace(/(?<=\?(.*&)?)password=/, '')))
      throw new InputError('in the URL of --db, the first parameter follows ? and each other follows &');
    try {
      const { host, port, database = '' } = new pg.Client(this.config);
      this.redactedLocation = `PostgreSQL at ${host}:${port}/${database}`;
    } catch (error) {
      throw new InputError(`cannot use the URL of --db: ${messageOf(error)}`);
    }
  }

  /** What to throw for a refusal of ours, or for a failure of the driver. */
  toStoreError = (error: unknown): StoreError => {
    if (error instanceof StoreError) return error;
    const { code } = error as { code?: string };
    // When each address of a name refuses, only the code says so.
    const problem = [messageOf(error) || String(code), tlsAdvice(error)].filter(Boolean).join('; ');
    return new StoreError(`cannot use ${this.redactedLocation}: ${problem}`, { cause: code });
  };

  /** The statements of one connection. */
  runnerFor(client: pg.ClientBase): RunSql {
    return async <Row extends object>(sql: string, values?: unknown[]) => {
      try {
        return (await client.query<Row>(sql, values)).rows;
      } catch (error) {
        throw this.toStoreError(error);
      }
    };
  }

  /** Prepares a new connection. A setting that this version of PostgreSQL lacks is left out. */
  async configure(client: pg.ClientBase, settings: Record<string, string>): Promise<void> {
    await this.runnerFor(client)(
      'SELECT set_config(key, value, false) FROM json_each_text($1) WHERE current_setting(key, true) IS NOT NULL',
      [{ ...COMMON_SETTINGS, ...settings }],
    );
  }
}
