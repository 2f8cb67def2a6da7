import pg from 'pg';
import { StoreError } from '../store.js';
import type { PostgresServer, RunSql } from './server.js';

const PING_MS = 2000;
const [STATEMENT_MS, CLOSE_MS] = [30_000, 2000];
const READ_ONLY = '25006';

const SETTINGS = {
  // PostgreSQL ends the session of a replica that is frozen or cut off, and so frees its locks.
  idle_session_timeout: '8s',
  tcp_keepalives_idle: '4',
  tcp_keepalives_interval: '1',
  tcp_keepalives_count: '4',
  tcp_user_timeout: '8s',
  transaction_timeout: `${STATEMENT_MS}ms`,
  default_transaction_isolation: 'read committed',
  // A crash may undo the last writes, but only in order, so the next list and watch make them again.
  synchronous_commit: 'off',
};

/**
 * The one connection that holds a process's locks and makes all its writes. It never connects again, so whoever has lost
 * a lock has lost the means to write with it.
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
    client.on('error', (error) => this.#lose(error));
  }

  /** A standby grants locks too, so a server that takes no writes is refused. */
  static async open(server: PostgresServer): Promise<Session> {
    let session: Session | undefined;
    try {
      session = new Session(server, new pg.Client(server.config));
      await session.#inTurn(session.#prepare);
      return session;
    } catch (error) {
      if (session) session.#lose(error);
      throw server.failure(error);
    }
  }

  /** Aborts with the reason, once the connection is gone. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** Statements run in the order of the calls. */
  run: RunSql = async (sql, values) => {
    try {
      return await this.#inTurn(() => this.#run(sql, values));
    } catch (error) {
      // After a failover, a new connection may lead to the new primary.
      if (error instanceof StoreError && error.cause === READ_ONLY) this.#lose(error);
      throw error;
    }
  };

  /** Its locks are free once this resolves, unless the server does not answer. */
  async close(): Promise<void> {
    const end = (): void => this.#lose('the connection was closed');
    const patience = setTimeout(end, CLOSE_MS);
    await this.run('SELECT pg_advisory_unlock_all()').catch(() => undefined);
    clearTimeout(patience);
    end();
  }

  readonly #prepare = async (): Promise<void> => {
    await this.client.connect();
    await this.server.configure(this.client, SETTINGS);
    if ((await this.#run("SELECT WHERE current_setting('transaction_read_only') = 'on'")).length > 0)
      throw this.server.failure('it is read-only, as a standby is');
    this.#ping = setInterval(() => void this.run('SELECT').catch(() => undefined), PING_MS);
  };

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(async () => {
      this.lost.throwIfAborted();
      const patience = setTimeout(
        () => this.#lose(`no answer within ${STATEMENT_MS / 1000} s`),
        STATEMENT_MS,
      );
      return work().finally(() => clearTimeout(patience));
    });
    this.#last = result.catch(() => undefined);
    return result;
  }

  #lose(cause: unknown): void {
    if (this.lost.aborted) return;
    this.#lost.abort(this.server.failure(cause));
    clearInterval(this.#ping);
    void this.client.end();
  }
}
