import { InputError } from '../../base/errors.js';

/** The sort orders of a query. `age` and `changed` put the newest first. */
export const SORTS = ['name', 'age', 'changed'] as const;
export type Sort = (typeof SORTS)[number];

/**
 * A row's position in the sort order, for keyset pagination. `rank` is the negated timestamp, or 0 when sorting by
 * name, and the other parts identify the row. A cursor contains only what the result item shows. A row ID, for example,
 * would reveal how many hidden rows exist. Forging a cursor only changes where the page starts.
 */
export type Cursor = [
  rank: number,
  name: string,
  namespace: string,
  cluster: string,
  resource: string,
  uid: string,
];

/** Compares two cursors in sort order. Strings compare by their UTF-8 bytes, as they do in the databases. */
export function compareCursors(left: Cursor, right: Cursor): number {
  const at = left.findIndex((part, index) => part !== right[index]);
  if (at <= 0) return left[0] - right[0];
  const [one, other] = [String(left[at]), String(right[at])];
  // UTF-16 order differs from UTF-8 order only for surrogate pairs.
  if (/[\ud800-\udfff]/.test(one + other)) return Buffer.compare(Buffer.from(one), Buffer.from(other));
  return one < other ? -1 : 1;
}

/** Encodes a cursor as the `continue` token for the rows after it. */
export function writeCursor(cursor: Cursor, sort: Sort): string {
  return Buffer.from(JSON.stringify([sort, ...cursor])).toString('base64url');
}

/** Decodes a `continue` token. Throws an `InputError` if it is malformed or was made for another sort order. */
export function readCursor(token: string, sort: Sort): Cursor {
  const refusal = new InputError('continue is not from an answer with this sort');
  let parts: unknown;
  try {
    parts = JSON.parse(Buffer.from(token, 'base64url').toString());
  } catch {
    throw refusal;
  }
  const [madeFor, rank, ...texts] = Array.isArray(parts) ? (parts as unknown[]) : [];
  const isText = (text: unknown): boolean => typeof text === 'string' && !/\p{Surrogate}/u.test(text);
  if (madeFor !== sort || !Number.isSafeInteger(rank) || texts.length !== 5 || !texts.every(isText))
    throw refusal;
  return [rank, ...texts] as Cursor;
}
