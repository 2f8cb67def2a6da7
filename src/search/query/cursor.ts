import { InputError } from '../../base/errors.js';

/** `age` and `changed` put the newest first. */
export const SORTS = ['name', 'age', 'changed'] as const;
export type Sort = (typeof SORTS)[number];

/**
 * A row's place in the order: its time, negated, or 0 by name; then what tells it from all others. It holds nothing
 * that its item does not show, such as an ID that would count hidden rows, so a forged one only starts elsewhere.
 */
export type Cursor = [
  rank: number,
  name: string,
  namespace: string,
  cluster: string,
  resource: string,
  uid: string,
];

/** Texts compare by their bytes in UTF-8, as a database compares them. */
export function compareCursors(left: Cursor, right: Cursor): number {
  const at = left.findIndex((part, index) => part !== right[index]);
  if (at <= 0) return left[0] - right[0];
  const [one, other] = [String(left[at]), String(right[at])];
  // Only surrogates are in another order in UTF-16.
  if (/[\ud800-\udfff]/.test(one + other)) return Buffer.compare(Buffer.from(one), Buffer.from(other));
  return one < other ? -1 : 1;
}

/** The `continue` token for the rows after this one. */
export function writeCursor(cursor: Cursor, sort: Sort): string {
  return Buffer.from(JSON.stringify([sort, ...cursor])).toString('base64url');
}

/** The place that a `continue` token names. It must be from an answer with the same sort. */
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
