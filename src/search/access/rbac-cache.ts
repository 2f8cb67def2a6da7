import type { JsonMap } from '../../base/json.js';

/**
 * An informer-style cache of one RBAC kind or of Namespaces, by `namespace/name`. `transform` reduces each object to
 * the fields that authorization needs.
 */
export class RbacCache<Item> {
  items = new Map<string, Item>();
  /** When the last complete list was requested, or 0. Watch events do not advance it, since they may arrive late. */
  confirmedAt = 0;
  /** Whether this process has listed the objects, and is watching them. */
  isWatching = false;
  /** A counter that increases with each change. */
  revision = 0;
  /** The revision at which an item was last updated or removed. Only those changes can revoke a permission. */
  revokingRevision = 0;
  /** Called after an item is updated or removed. */
  onRevocation?: () => void;

  constructor(
    readonly path: string,
    readonly transform: (object: JsonMap) => Item,
  ) {}

  /** Replaces the items with a snapshot from the database. */
  restore(items: Iterable<[string, Item]>): void {
    this.items = new Map(items);
    this.revision++;
  }

  /** Replaces the items with those of a complete list. Unchanged items do not advance the revision. */
  replace(items: ReadonlyMap<string, Item>): void {
    for (const key of this.items.keys()) if (!items.has(key)) this.set(key, undefined);
    for (const [key, item] of items) this.set(key, item);
  }

  /** Adds or updates one item, or removes it if `item` is `undefined`. */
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
