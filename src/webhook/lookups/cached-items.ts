import { recordListDelta, type ListDelta } from '../../rules/framework/list-delta.js';
import type { CachedObject } from '../../rules/framework/lookups.js';

/** Beyond this many changes, rebuilding from the list is as fast as replaying them, and retains less memory. */
const MAX_CHANGES = 2000;

/** The cached objects of one resource, stored by key and read as immutable list snapshots. */
export class CachedItems {
  #list?: readonly CachedObject[];
  /** The changes since the last snapshot, so that data derived from it can be updated incrementally. */
  #delta?: ListDelta;

  constructor(private readonly items: Map<string, CachedObject>) {}

  get size(): number {
    return this.items.size;
  }

  list(): readonly CachedObject[] {
    if (this.#list) return this.#list;
    this.#list = [...this.items.values()];
    if (this.#delta) recordListDelta(this.#list, this.#delta);
    this.#delta = undefined;
    return this.#list;
  }

  /** Adds or replaces an object, or removes it if `item` is `undefined`. */
  put(key: string, item?: CachedObject): void {
    const old = this.items.get(key);
    if (item) this.items.set(key, item);
    else this.items.delete(key);

    if (this.#list) this.#delta = { previous: this.#list, changes: [] };
    this.#list = undefined;
    const changes = this.#delta?.changes ?? [];
    if (old) changes.push({ item: old, isAdded: false });
    if (item) changes.push({ item, isAdded: true });
    if (changes.length > MAX_CHANGES) this.#delta = undefined;
  }
}
