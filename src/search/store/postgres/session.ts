import pg from 'pg';
import type { PostgresServer, RunSql } from './server.js';

const PING_MS = 2000;
const STATEMENT_MS = 30_000;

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

  static async open(server: PostgresServer): Promise<Session> {
    const session = new Session(server, new pg.Client(server.config));
    await session
      .#inTurn(async () => {
        await session.client.connect();
        await server.configure(session.client, SETTINGS);
      })
      .catch((error: unknown) => {
        session.#lose(error);
        throw session.lost.reason;
      });
    session.#ping = setInterval(() => void session.run('SELECT').catch(() => undefined), PING_MS);
    return session;
  }

  /** Aborts with the reason, once the connection is gone. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** Statements run in the order of the calls. */
  run: RunSql = (sql, values) => this.#inTurn(() => this.#run(sql, values));

  /** Its locks are free once this resolves. */
  async close(): Promise<void> {
    await this.run('SELECT pg_advisory_unlock_all()').catch(() => undefined);
    this.#lose('the connection was closed');
  }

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
