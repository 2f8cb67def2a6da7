import type { SqliteConnection } from './connection.js';
import { hasPageSettings } from './rebuild.js';
import type { Transactions } from './transactions.js';

// `secure_delete` zeroes a row when it is deleted or overwritten. Its text then still stands in three places: in the word
// index, which only marks the row as gone; in copies that SQLite left when it moved the row between pages; and in the log.

/** The pages of the word index that one transaction merges, and the free pages that it cuts off the file. */
const [MERGED_PAGES, FREED_PAGES] = [64, 256];

/** Removes all text that is in no row from the file, and shrinks the file. It says whether the log could be emptied too. */
export async function scrub(connection: SqliteConnection, transactions: Transactions): Promise<boolean> {
  // A negative number begins a merge of the whole word index, and a positive one goes on with it.
  for (let pages = -MERGED_PAGES; await transactions.write(() => mergeWords(connection, pages));)
    pages = MERGED_PAGES;
  // A file that could not be rebuilt at the start has no pointer maps, which the next two steps need.
  if (hasPageSettings(connection)) {
    for (let free = Number(connection.value('PRAGMA freelist_count')); free > 0; free -= FREED_PAGES)
      await transactions.write(() => connection.exec(`PRAGMA incremental_vacuum(${FREED_PAGES})`));
    await zeroUnusedSpace(connection, transactions);
  }
  return transactions.truncateWal();
}

/** Says whether there was anything to merge. FTS5 tells that only by the number of rows that it changed. */
function mergeWords(connection: SqliteConnection, pages: number): boolean {
  const changes = (): number => Number(connection.value('SELECT total_changes()'));
  const before = changes();
  connection.run("INSERT INTO tokens (tokens, rank) VALUES ('merge', :pages)", { pages });
  return changes() - before > 1;
}

// What follows reads pages as https://www.sqlite.org/fileformat2.html lays them out.

const POINTER_BYTES = 5;
/** The types that a pointer map gives to the pages of a B-tree: a root, and any other. */
const B_TREE_TYPES = [1, 5];
/** The page at this offset is kept for locks, and holds nothing. */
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
