import { recordListDelta, type ListDelta } from '../../rules/framework/list-delta.js';
import type { Summary } from '../../rules/framework/lookups.js';

/** Past this many, to start afresh is as quick as to replay them, and holds less. */
const MAX_CHANGES = 2000;

/** The objects of one resource by key, and as a list that is never modified. */
export class CachedItems {
  #list?: readonly Summary[];
  /** What has changed since the last list was handed out. */
  #delta?: ListDelta;

  constructor(private readonly items: Map<string, Summary>) {}

  get size(): number {
    return this.items.size;
  }

  list(): readonly Summary[] {
    if (this.#list) return this.#list;
    this.#list = [...this.items.values()];
    if (this.#delta) recordListDelta(this.#list, this.#delta);
    this.#delta = undefined;
    return this.#list;
  }

  /** Adds or replaces an object or, with none, removes it. */
  put(key: string, item?: Summary): void {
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
