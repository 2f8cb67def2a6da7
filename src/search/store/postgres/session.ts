import pg from 'pg';
import { StoreError } from '../store.js';
import type { PostgresServer, RunSql } from './server.js';

const PING_INTERVAL_MS = 2000;
const [STATEMENT_TIMEOUT_MS, CLOSE_TIMEOUT_MS] = [30_000, 2000];
const READ_ONLY_SQL_TRANSACTION = '25006';

const SETTINGS = {
  // These timeouts make PostgreSQL end the session of a frozen or unreachable replica, which frees its locks.
  idle_session_timeout: '8s',
  tcp_keepalives_idle: '4',
  tcp_keepalives_interval: '1',
  tcp_keepalives_count: '4',
  tcp_user_timeout: '8s',
  transaction_timeout: `${STATEMENT_TIMEOUT_MS}ms`,
  default_transaction_isolation: 'read committed',
  // A server crash may lose the latest commits, but leaves no gaps, so the next list and watch write them again.
  synchronous_commit: 'off',
};

/**
 * The single connection that holds a process's advisory locks and makes all its writes. It never reconnects, so a
 * process that has lost its locks cannot write either.
 */
export class Session {
  readonly #lost = new AbortController();
  readonly #run: RunSql;
  #last: Promise<unknown> = Promise.resolve();
  #ping?: NodeJS.Timeout;

  private constructor(
    readonly server: PostgresServer,
    private readonly client: pg.Client,
  ) {
    this.#run = server.runnerFor(client);
    client.on('error', (error) => this.#markLost(error));
  }

  /** Connects to the server. Rejects a read-only server, because a standby would grant advisory locks too. */
  static async open(server: PostgresServer): Promise<Session> {
    let session: Session | undefined;
    try {
      session = new Session(server, new pg.Client(server.config));
      await session.#enqueue(session.#prepare);
      return session;
    } catch (error) {
      if (session) session.#markLost(error);
      throw server.toStoreError(error);
    }
  }

  /** A signal that aborts with a `StoreError` once the connection is lost or closed. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** Runs one statement. Statements are queued, and run in call order. */
  run: RunSql = async (sql, values) => {
    try {
      return await this.#enqueue(() => this.#run(sql, values));
    } catch (error) {
      // The server has become read-only, as after a failover. A new session may reach the new primary.
      if (error instanceof StoreError && error.cause === READ_ONLY_SQL_TRANSACTION) this.#markLost(error);
      throw error;
    }
  };

  /** Closes the connection. Its locks are free once this resolves, unless the server is unresponsive. */
  async close(): Promise<void> {
    const end = (): void => this.#markLost('the connection was closed');
    const timer = setTimeout(end, CLOSE_TIMEOUT_MS);
    await this.run('SELECT pg_advisory_unlock_all()').catch(() => undefined);
    clearTimeout(timer);
    end();
  }

  readonly #prepare = async (): Promise<void> => {
    await this.client.connect();
    await this.server.configure(this.client, SETTINGS);
    if ((await this.#run("SELECT WHERE current_setting('transaction_read_only') = 'on'")).length > 0)
      throw this.server.toStoreError('it is read-only, as a standby is');
    this.#ping = setInterval(() => void this.run('SELECT').catch(() => undefined), PING_INTERVAL_MS);
  };

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(async () => {
      this.lost.throwIfAborted();
      const timer = setTimeout(
        () => this.#markLost(`no answer within ${STATEMENT_TIMEOUT_MS / 1000} s`),
        STATEMENT_TIMEOUT_MS,
      );
      return work().finally(() => clearTimeout(timer));
    });
    this.#last = result.catch(() => undefined);
    return result;
  }

  #markLost(cause: unknown): void {
    if (this.lost.aborted) return;
    this.#lost.abort(this.server.toStoreError(cause));
    clearInterval(this.#ping);
    void this.client.end();
  }
}
