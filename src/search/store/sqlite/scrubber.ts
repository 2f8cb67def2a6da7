import { statSync } from 'node:fs';
import { StoreError } from '../store.js';
import type { SqliteConnection } from './connection.js';
import { hasPageSettings } from './rebuild.js';
import { scrub } from './scrub.js';
import type { Transactions } from './transactions.js';

/** A scrub rewrites the whole FTS5 index, so the minimum interval between scrubs grows with the file's size. */
const INTERVAL_MS_PER_MEGABYTE = 3000;
/**
 * How long text that an update replaced may wait for a scrub. Updates never stop, so they do not trigger one at once.
 */
const OVERWRITE_SCRUB_DELAY_MS = 3_600_000;

/**
 * Schedules scrubs. A scrub (see `scrub.ts`) erases what SQLite leaves behind of removed and overwritten rows, so that
 * their text cannot be recovered from the database file or its WAL.
 */
export class Scrubber {
  /** When the next scrub is due, in `performance.now()` milliseconds, or Infinity if there is nothing to scrub. */
  #dueAt: number;
  #nextAllowedAt = 0;
  #running?: Promise<void>;
  #failure?: Error;

  /**
   * If the file has ever held objects, a scrub is due at once, since the last process may have been killed before one.
   */
  constructor(
    private readonly connection: SqliteConnection,
    private readonly transactions: Transactions,
  ) {
    this.#dueAt = connection.value("SELECT 1 FROM sqlite_sequence WHERE name = 'objects'") ? 0 : Infinity;
    if (!hasPageSettings(connection))
      this.#failure = new StoreError(
        `cannot shrink or fully scrub ${connection.file}: it could not be rebuilt; start again with room for a copy of it in its folder`,
      );
  }

  /** Makes a scrub due as soon as the minimum interval since the last one allows. */
  onRowRemoved(): void {
    this.#dueAt = Math.min(this.#dueAt, this.#nextAllowedAt);
  }

  /** Makes a scrub due after `OVERWRITE_SCRUB_DELAY_MS`, or the minimum interval if that ends later. */
  onRowOverwritten(): void {
    this.#dueAt = Math.min(
      this.#dueAt,
      Math.max(performance.now() + OVERWRITE_SCRUB_DELAY_MS, this.#nextAllowedAt),
    );
  }

  /** Starts a scrub in the background if one is due. Throws any earlier failure that has not been reported yet. */
  startIfDue(): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (!this.#running && this.#dueAt <= performance.now()) this.#running = this.#run();
    if (failure) throw failure;
  }

  /** Waits for a running scrub, then scrubs any remaining text, even if that is not due yet. */
  async finish(): Promise<void> {
    await this.#running;
    if (this.#dueAt < Infinity) await this.#run();
  }

  /** Runs one scrub. If it fails, another is scheduled, and the error is kept for `startIfDue` to throw. */
  async #run(): Promise<void> {
    const { connection, transactions } = this;
    const megabytes = (statSync(connection.file, { throwIfNoEntry: false })?.size ?? 0) / 1e6;
    [this.#dueAt, this.#nextAllowedAt] = [Infinity, performance.now() + megabytes * INTERVAL_MS_PER_MEGABYTE];
    try {
      if (!(await scrub(connection, transactions)))
        throw new StoreError(
          `cannot scrub ${connection.file}: a read of it is open, so its log still holds purged text`,
        );
    } catch (error) {
      this.#failure = error as Error;
      this.onRowRemoved();
    }
    this.#running = undefined;
  }
}
