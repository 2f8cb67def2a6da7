import type { JsonMap } from '../../base/json.js';

/** What is kept of the objects of one kind, by `namespace/name`. */
export class RbacCache<Item> {
  items = new Map<string, Item>();
  /** When the last complete list was asked for, or 0. A watch event proves nothing, since it may be late. */
  confirmedAt = 0;
  /** Whether this process has listed the objects, and is watching them. */
  isWatching = false;
  /** Grows with each change. */
  revision = 0;
  /** The revision at which a fact was last altered or removed. Only such a change can take a right away. */
  revokingRevision = 0;
  /** Called after each such change. */
  onRevocation?: () => void;

  constructor(
    readonly path: string,
    readonly transform: (object: JsonMap) => Item,
  ) {}

  /** Takes the facts as they were stored. */
  restore(items: Iterable<[string, Item]>): void {
    this.items = new Map(items);
    this.revision++;
  }

  /** Takes the facts of a complete list. Those that are as before count as no change. */
  replace(items: ReadonlyMap<string, Item>): void {
    for (const key of this.items.keys()) if (!items.has(key)) this.set(key, undefined);
    for (const [key, item] of items) this.set(key, item);
  }

  /** Adds, alters or, with `undefined`, removes one fact. */
  set(key: string, item: Item | undefined): void {
    const known = this.items.get(key);
    if (JSON.stringify(known) === JSON.stringify(item)) return;
    if (item === undefined) this.items.delete(key);
    else this.items.set(key, item);
    this.revision++;
    if (known === undefined) return;
    this.revokingRevision = this.revision;
    this.onRevocation?.();
  }
}
