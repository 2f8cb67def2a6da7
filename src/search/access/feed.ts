import type { JsonMap } from '../../base/json.js';

/** What is kept of the objects of one kind, by `namespace/name`. */
export class Feed<Fact> {
  facts = new Map<string, Fact>();
  /** When the last complete list was asked for, or 0. A watch event proves nothing, since it may be late. */
  confirmedAt = 0;
  /** Whether this process has listed the objects, and is watching them. */
  isFollowed = false;
  /** Grows with each change. */
  revision = 0;
  /** The revision at which a fact was last altered or removed. Only such a change can take a right away. */
  revokingRevision = 0;
  /** Called after each such change. */
  onRevocation?: () => void;

  constructor(
    readonly path: string,
    readonly reduce: (object: JsonMap) => Fact,
  ) {}

  /** Takes the facts as they were stored. */
  restore(facts: Iterable<[string, Fact]>): void {
    this.facts = new Map(facts);
    this.revision++;
  }

  /** Takes the facts of a complete list. Those that are as before count as no change. */
  replace(facts: ReadonlyMap<string, Fact>): void {
    for (const key of this.facts.keys()) if (!facts.has(key)) this.set(key, undefined);
    for (const [key, fact] of facts) this.set(key, fact);
  }

  /** Adds, alters or, with `undefined`, removes one fact. */
  set(key: string, fact: Fact | undefined): void {
    const known = this.facts.get(key);
    if (JSON.stringify(known) === JSON.stringify(fact)) return;
    if (fact === undefined) this.facts.delete(key);
    else this.facts.set(key, fact);
    this.revision++;
    if (known === undefined) return;
    this.revokingRevision = this.revision;
    this.onRevocation?.();
  }
}
