import { realpathSync, statSync } from 'node:fs';
import { setImmediate as nextLoopIteration, setTimeout as sleep } from 'node:timers/promises';
import { StoreError } from '../store.js';
import type { SqliteConnection } from './connection.js';
import { RowWriter, type RowListener } from './row-writer.js';

/** A transaction blocks the event loop, and so the health probes. It accepts no more rows after this long. */
const TRANSACTION_TIME_SLICE_MS = 25;
/** A commit rewrites a dozen whole pages however little has changed, so changes within this interval share one. */
const GROUP_COMMIT_INTERVAL_MS = 600;
/** The WAL is truncated at the first size. If a long-running read prevents that, writes fail above the second. */
const [LARGE_WAL_BYTES, MAX_WAL_BYTES] = [32 * 2 ** 20, 96 * 2 ** 20];
/** How long a checkpoint holds up writes to wait for readers, the pause after one fails, and how often it polls. */
const [CHECKPOINT_TIMEOUT_MS, MIN_CHECKPOINT_INTERVAL_MS, CHECKPOINT_POLL_INTERVAL_MS] = [400, 2000, 10];

/** Writes that will share a commit. */
interface CommitGroup {
  writes: ((rows: RowWriter) => unknown)[];
  start: () => void;
  done: Promise<void>;
}

/** Runs one connection's writes in short transactions, and keeps its write-ahead log (WAL) small. */
export class Transactions {
  readonly #walFile: string;
  #truncating?: Promise<boolean>;
  #gaveUpAt = -Infinity;
  #group?: CommitGroup;
  #lastGroup: Promise<unknown> = Promise.resolve();
  #lastGroupAt = -Infinity;

  constructor(
    private readonly connection: SqliteConnection,
    private readonly listener: RowListener,
  ) {
    // SQLite puts the WAL next to the real file, not next to a symlink to it.
    this.#walFile = `${realpathSync(connection.file)}-wal`;
  }

  /** Runs `work` in one transaction, then yields to the event loop. */
  async write<Result>(work: (rows: RowWriter) => Result): Promise<Result> {
    await this.#limitWalSize();
    const result = this.connection.transaction(() => {
      const rows = new RowWriter(this.connection, this.listener);
      const done = work(rows);
      rows.flushTokens();
      return done;
    });
    await nextLoopIteration();
    return result;
  }

  /** Writes the items in as many time-limited transactions as needed. No item is split across two. */
  async writeEach<Item>(
    items: Iterable<Item>,
    write: (item: Item, rows: RowWriter) => unknown,
  ): Promise<void> {
    const queue = items[Symbol.iterator]();
    for (let next = queue.next(); !next.done;)
      await this.write((rows) => {
        const end = performance.now() + TRANSACTION_TIME_SLICE_MS;
        for (; !next.done && performance.now() < end; next = queue.next()) write(next.value, rows);
      });
  }

  /**
   * Queues a write for a group commit, in call order. With `mayWait`, the commit may be delayed until
   * `GROUP_COMMIT_INTERVAL_MS` after the previous group began.
   */
  writeInGroup(work: (rows: RowWriter) => unknown, mayWait: boolean): Promise<void> {
    const group = (this.#group ??= this.#newGroup());
    group.writes.push(work);
    if (!mayWait) group.start();
    return group.done;
  }

  /** Checkpoints the WAL and truncates it to zero bytes. Returns false if open reads prevented that. */
  truncateWal(): Promise<boolean> {
    return (this.#truncating ??= this.#checkpoint().finally(() => (this.#truncating = undefined)));
  }

  #newGroup(): CommitGroup {
    const writes: CommitGroup['writes'] = [];
    let start = (): void => undefined;
    const started = new Promise<void>((resolve) => (start = resolve));
    const timer = setTimeout(
      start,
      Math.max(this.#lastGroupAt + GROUP_COMMIT_INTERVAL_MS - performance.now(), 0),
    );
    const done = Promise.all([started, this.#lastGroup]).then(() => {
      clearTimeout(timer);
      [this.#group, this.#lastGroupAt] = [undefined, performance.now()];
      return this.writeEach(writes, (write, rows) => write(rows));
    });
    this.#lastGroup = done.catch(() => undefined);
    return { writes, start, done };
  }

  async #limitWalSize(): Promise<void> {
    const size = (): number => statSync(this.#walFile, { throwIfNoEntry: false })?.size ?? 0;
    await this.#truncating;
    if (size() < LARGE_WAL_BYTES) return;
    if (performance.now() - this.#gaveUpAt > MIN_CHECKPOINT_INTERVAL_MS) await this.truncateWal();
    if (size() > MAX_WAL_BYTES)
      throw new StoreError(
        `cannot write ${this.connection.file}: a long query or another program keeps a read of it open, so its log cannot be emptied`,
      );
  }

  /** Polls until a checkpoint succeeds or times out. SQLite's own `busy_timeout` would block the event loop. */
  async #checkpoint(): Promise<boolean> {
    for (let waitedMs = 0; waitedMs < CHECKPOINT_TIMEOUT_MS; waitedMs += CHECKPOINT_POLL_INTERVAL_MS) {
      if (this.connection.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0) return true;
      await sleep(CHECKPOINT_POLL_INTERVAL_MS);
    }
    this.#gaveUpAt = performance.now();
    return false;
  }
}
