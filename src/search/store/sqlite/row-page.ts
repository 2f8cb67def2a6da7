import { compareCursors, type Cursor, type Sort } from '../../query/cursor.js';
import type { Status } from '../../query/status.js';
import type { Row, Selection } from '../store.js';
import type { NamedParameters, SqliteConnection } from './connection.js';

const RANKS: Record<Sort, string> = { name: '0 + 0', age: '-o.created_at', changed: '-o.changed_at' };
const ROWS_BY_ID_SQL = `json_each(:ids) i CROSS JOIN objects o ON o.id = i.value
  CROSS JOIN places p ON p.id = o.place CROSS JOIN sources s ON s.id = o.source`;

/** What it makes has memory of its own, which a thread can hand over without a copy. */
const ENCODER = new TextEncoder();

/** A row whose object is read only if it gets a place. */
type Candidate = Omit<Row, 'json'> & { id: number; json?: Uint8Array };

/**
 * The first rows of all that it is offered. It keeps each as it was then, and takes none from behind one that it
 * turned away, so no write between two offers can leave a gap in it.
 */
export class RowPage {
  #kept: Required<Candidate>[] = [];
  /** The first row that did not fit. */
  #end?: Cursor;
  readonly #order: string;

  constructor(
    private readonly connection: SqliteConnection,
    private readonly selection: Selection,
  ) {
    this.#order = `${RANKS[selection.sort]}, o.name, p.namespace, s.cluster, s.resource, o.uid`;
  }

  get rows(): Row[] {
    return this.#kept;
  }

  get hasMore(): boolean {
    return this.#end !== undefined;
  }

  /** Of some IDs, those that could still get a place, in order. */
  candidateIds(ids: string, limit = -1): string {
    const [after, end] = [this.#cursorBound('>', this.selection.after), this.#cursorBound('<', this.#end)];
    const sql = `SELECT json_group_array(id) FROM (
      SELECT o.id FROM ${ROWS_BY_ID_SQL} WHERE ${after.condition} AND ${end.condition} ORDER BY ${this.#order} LIMIT :limit)`;
    return String(this.connection.value(sql, { ids, limit, ...after.parameters, ...end.parameters }));
  }

  offer(ids: string): void {
    const { maxRows, maxBytes } = this.selection;
    const candidates = [...this.#kept, ...this.#readCandidates(this.candidateIds(ids, maxRows + 1))];
    let total = 0;
    this.#kept = [];
    for (const row of candidates.sort((left, right) => compareCursors(left.cursor, right.cursor))) {
      const json =
        this.#kept.length < maxRows
          ? (row.json ?? ENCODER.encode(bodyOf(this.connection, row.id)))
          : undefined;
      if (json === undefined || ((total += json.length) > maxBytes && this.#kept.length > 0)) {
        this.#end = row.cursor;
        return;
      }
      this.#kept.push({ ...row, json });
    }
  }

  /** Whether it is full before this row. */
  endsBefore(id: number): boolean {
    const [row] = this.#readCandidates(`[${id}]`);
    return row !== undefined && this.#end !== undefined && compareCursors(this.#end, row.cursor) <= 0;
  }

  #readCandidates(ids: string): Candidate[] {
    const tuples = this.connection.json<[number, Status, number | null, ...Cursor][]>(
      `SELECT json_group_array(json_array(o.id, o.status, o.deleted_at, ${this.#order})) FROM ${ROWS_BY_ID_SQL}`,
      { ids },
    );
    return tuples.map(([id, status, deletedAt, ...cursor]) => {
      return { id, cluster: cursor[3], resource: cursor[4], status, deletedAt, cursor };
    });
  }

  #cursorBound(sign: '<' | '>', cursor?: Cursor): { condition: string; parameters: NamedParameters } {
    if (!cursor) return { condition: 'TRUE', parameters: {} };
    const names = cursor.map((_, index) => `${sign === '<' ? 'end' : 'after'}${index}`);
    const placeholders = names.map((name) => `:${name}`);
    // The first test follows from the second, and spares most rows the joins.
    const prefilterSql = `(${RANKS[this.selection.sort]}, o.name) ${sign}= (${placeholders.slice(0, 2).join()})`;
    return {
      condition: `${prefilterSql} AND (${this.#order}) ${sign} (${placeholders.join()})`,
      parameters: Object.fromEntries(names.map((name, index) => [name, cursor[index] ?? null])),
    };
  }
}

/** A row's object, or `null` if the row is gone. */
export function bodyOf(connection: SqliteConnection, id: number): string {
  return String(connection.value('SELECT json FROM bodies WHERE id = :id', { id }) ?? null);
}
