import type { SqliteConnection } from './connection.js';
import { hasPageSettings } from './rebuild.js';
import type { Transactions } from './transactions.js';

// Erases the remains of deleted data from the file. `secure_delete` zeroes a deleted or overwritten row, but its text
// survives in three places: the word index, which only marks the row as deleted; copies left behind when SQLite moved
// the row between pages; and the WAL.

/** How many word index pages one transaction merges, and how many free pages one transaction cuts off the file. */
const [MERGED_PAGES, FREED_PAGES] = [64, 256];

/** Erases the text of removed and overwritten rows, and shrinks the file. Returns whether the WAL was truncated too. */
export async function scrub(connection: SqliteConnection, transactions: Transactions): Promise<boolean> {
  // In FTS5's `merge` command, a negative page count starts a full merge, and a positive one continues it.
  for (let pages = -MERGED_PAGES; await transactions.write(() => mergeWords(connection, pages));)
    pages = MERGED_PAGES;
  // Both steps need pointer-map pages, which a file lacks if `rebuildIfOld` failed at startup.
  if (hasPageSettings(connection)) {
    for (let free = Number(connection.value('PRAGMA freelist_count')); free > 0; free -= FREED_PAGES)
      await transactions.write(() => connection.exec(`PRAGMA incremental_vacuum(${FREED_PAGES})`));
    await zeroUnusedSpace(connection, transactions);
  }
  return transactions.truncateWal();
}

/** Runs one FTS5 merge step and returns whether it did any work, which FTS5 reveals only through `total_changes()`. */
function mergeWords(connection: SqliteConnection, pages: number): boolean {
  const changes = (): number => Number(connection.value('SELECT total_changes()'));
  const before = changes();
  connection.run("INSERT INTO tokens (tokens, rank) VALUES ('merge', :pages)", { pages });
  return changes() - before > 1;
}

// The code below reads raw pages, in the format described at https://www.sqlite.org/fileformat2.html.

const POINTER_BYTES = 5;
/** The pointer-map entry types of B-tree pages: 1 for a root page, and 5 for any other. */
const B_TREE_TYPES = [1, 5];
/** The file offset of SQLite's lock-byte page, which holds no data. */
const LOCK_OFFSET = 2 ** 30;
const LEAF_FLAG = 8;

/** Zeroes the space between the cell pointers and the cells of each B-tree page, which `secure_delete` leaves alone. */
async function zeroUnusedSpace(connection: SqliteConnection, transactions: Transactions): Promise<void> {
  const read = (number: number): Buffer | undefined =>
    connection.value('SELECT data FROM sqlite_dbpage WHERE pgno = :number', { number }) as Buffer | undefined;
  const pageSize = Number(connection.value('PRAGMA page_size'));
  const zeros = Buffer.alloc(pageSize);
  const pagesPerMap = Math.floor(pageSize / POINTER_BYTES) + 1;
  const lockPage = LOCK_OFFSET / pageSize + 1;

  function zero(number: number): void {
    const firstOfMap = number - ((number - 2) % pagesPerMap);
    const mapPage = firstOfMap === lockPage ? firstOfMap + 1 : firstOfMap;
    if (number <= mapPage || number === lockPage) return;
    // The type is read in the same transaction as the page, since any other write may change it.
    const type = connection.value(
      'SELECT unicode(substr(data, :at, 1)) FROM sqlite_dbpage WHERE pgno = :mapPage',
      {
        mapPage,
        at: (number - mapPage - 1) * POINTER_BYTES + 1,
      },
    );
    const page = B_TREE_TYPES.includes(Number(type)) ? read(number) : undefined;
    if (!page) return;
    const headerBytes = page.readUInt8(0) & LEAF_FLAG ? 8 : 12;
    const unused = page.subarray(headerBytes + 2 * page.readUInt16BE(3), page.readUInt16BE(5));
    if (unused.equals(zeros.subarray(0, unused.length))) return;
    unused.fill(0);
    connection.run('UPDATE sqlite_dbpage SET data = :page WHERE pgno = :number', { page, number });
  }

  const pages = Number(connection.value('PRAGMA page_count'));
  await transactions.writeEach(
    Array.from({ length: pages - 1 }, (_, index) => index + 2),
    zero,
  );
}
