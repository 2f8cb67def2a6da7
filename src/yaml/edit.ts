import { elementName } from '../base/elements.js';
import { attempt, InputError } from '../base/errors.js';
import { isMap, own, sameContent, textOf, type Json, type JsonMap } from '../base/json.js';
import { isJsonText, readManifestDocuments, type YamlDocument } from './documents.js';
import { endsInUnterminatedBlock } from './final-block.js';
import { layoutOf, type Content } from './layout.js';
import { Splices, type Rearrangement, type Slot } from './splices.js';
import {
  isCollection,
  isMerge,
  keyOfEntry,
  type CollectionSyntax,
  type EntrySyntax,
  type Syntax,
} from './syntax.js';

/** The text of a document, which is a map, with a new value. Only the lines that must change do. */
export function rewriteDocument(
  document: YamlDocument,
  value: Json,
  warn?: (message: string) => void,
): string {
  const { text, syntax } = document;
  const layout = layoutOf(text, syntax, isJsonText(text));
  const editor = new Editor(document, new Splices(text, layout));
  const rewritten = editor.edit(syntax, document.value, value) ? editor.splices.result() : '';
  const [readBack] = attempt(() => readManifestDocuments({ name: '', text: rewritten })) ?? [];
  if (!sameContent(readBack?.value, value))
    throw new InputError(
      `${document.locate([])}: this document cannot be rewritten without changing its meaning`,
    );
  if (editor.terminatesBlock)
    warn?.(
      `${document.locate([])}: an element is added after the final block of text, which had no line break; kubectl reads the same text, but kustomize now ends it with a newline; write |- or >- if it must have none`,
    );
  // A block that is last only now, since what followed it is gone, keeps its line break.
  const lostBreak =
    endsInUnterminatedBlock(readBack?.syntax, rewritten) && !endsInUnterminatedBlock(syntax, text);
  return lostBreak ? rewritten + layout.lineBreak : rewritten;
}

/**
 * Goes through a document in order. An alias stays only if what its anchor now holds is right for it too, and
 * otherwise gets a copy: `selector: *labels` must not change along with `labels: &labels`.
 */
class Editor {
  /** The anchors in force whose value has changed. One that is gone has none. */
  readonly #changed = new Map<string, Json | undefined>();
  /** Whether a line had to be added after a block for which `endsInUnterminatedBlock` holds. */
  terminatesBlock = false;

  constructor(
    readonly document: YamlDocument,
    readonly splices: Splices,
  ) {}

  /** Makes a node hold `after`, or returns false if it must be written anew. */
  edit(node: Syntax, before: Json | undefined, after: Json): boolean {
    if (node.type === 'alias')
      return sameContent(this.#changed.has(node.name) ? this.#changed.get(node.name) : before, after);
    if (sameContent(before, after)) return this.#keep(node);
    if (!isCollection(node) || !this.#editEntries(node, before, after)) return false;
    if (node.anchor !== undefined) this.#changed.set(node.anchor, after);
    return true;
  }

  #editSlot(slot: Slot, before: Json | undefined, after: Json): void {
    if (this.edit(slot.entry.value, before, after)) return;
    this.#forget(slot.entry.value);
    this.splices.replace(slot, after);
  }

  /** Leaves a node's value as it is, which takes a copy for each alias in it whose anchor has changed. */
  #keep(node: Syntax): true {
    if (this.#changed.size === 0) return true;
    if (isCollection(node)) for (const entry of node.entries) this.#keepEntry({ parent: node, entry });
    if (node.anchor !== undefined) this.#changed.delete(node.anchor);
    return true;
  }

  #keepEntry(slot: Slot): void {
    const { value } = slot.entry;
    const old = this.document.borrowed.get(value.start) ?? null;
    if (value.type === 'alias') this.#editSlot(slot, old, old);
    else this.#keep(value);
  }

  #forget(node: Syntax | undefined): void {
    if (node?.anchor !== undefined) this.#changed.set(node.anchor, undefined);
    if (!node || !isCollection(node)) return;
    for (const { key, value } of node.entries) for (const child of [key, value]) this.#forget(child);
  }

  #editEntries(node: CollectionSyntax, before: Json | undefined, after: Json): boolean {
    const plan = this.#plan(node, before, after);
    if (!plan || !canRearrange(node, plan)) return false;
    for (const entry of node.entries) {
      const [old, wanted] = plan.edited.get(entry) ?? [];
      if (plan.removed.has(entry)) for (const part of [entry.key, entry.value]) this.#forget(part);
      else if (wanted === undefined) this.#keepEntry({ parent: node, entry });
      else this.#editSlot({ parent: node, entry }, old, wanted);
    }
    if (plan.added.has(node.entries.length - 1) && this.#keepsFinalBlock(node.entries, plan))
      this.terminatesBlock = true;
    if (plan.removed.size + plan.added.size > 0) this.splices.rearrange(node, plan);
    return true;
  }

  #keepsFinalBlock(entries: readonly EntrySyntax[], { removed }: Plan): boolean {
    const last = entries.at(-1);
    return (
      last !== undefined && !removed.has(last) && endsInUnterminatedBlock(last.value, this.document.text)
    );
  }

  /** A key may be an alias too. */
  #keyOf(entry: EntrySyntax): string {
    return keyOfEntry(entry) ?? textOf(this.document.borrowed.get(entry.key?.start ?? -1)) ?? '';
  }

  #plan(node: CollectionSyntax, before: Json | undefined, after: Json): Plan | undefined {
    if (isMap(before) && isMap(after)) return this.#planMap(node, before, after);
    return Array.isArray(before) && Array.isArray(after) ? planList(node, before, after) : undefined;
  }

  /** Of the entries that give a key, the last counts. A merged key is overridden at the end, or taken out of a copy. */
  #planMap({ entries }: CollectionSyntax, before: JsonMap, after: JsonMap): Plan {
    const plan: Plan = { removed: new Set(), added: new Map(), edited: new Map() };
    const isKept = (key: string): boolean => Object.hasOwn(after, key);
    const without = (merged: Json): Json => {
      if (Array.isArray(merged)) return merged.map(without);
      return isMap(merged)
        ? Object.fromEntries(Object.entries(merged).filter(([key]) => isKept(key)))
        : merged;
    };
    const givers = new Map<string, EntrySyntax>();
    for (const entry of entries) {
      const merged = isMerge(entry) ? this.document.borrowed.get(entry.value.start) : undefined;
      const key = this.#keyOf(entry);
      if (merged !== undefined) {
        plan.edited.set(entry, [merged, without(merged)]);
        for (const map of [merged].flat()) for (const name of Object.keys(map ?? {})) givers.delete(name);
      } else if (isKept(key)) givers.set(key, entry);
      else plan.removed.add(entry);
    }
    const added: Content[] = [];
    for (const [key, value] of Object.entries(after)) {
      const giver = givers.get(key);
      if (giver) plan.edited.set(giver, [own(before, key), value]);
      else if (!sameContent(own(before, key), value)) added.push({ key, value });
    }
    // The order of keys means nothing, so a block that must stay last does.
    if (added.length > 0)
      plan.added.set(entries.length - (this.#keepsFinalBlock(entries, plan) ? 2 : 1), added);
    return plan;
  }
}

/** An entry that is neither edited nor removed keeps its value. */
interface Plan extends Rearrangement {
  edited: Map<EntrySyntax, [before: Json | undefined, after: Json]>;
}

/** What would be left empty is written anew. So is `a: b` in a flow list, a map that has room for no other key. */
function canRearrange({ isFlow, entries, start }: CollectionSyntax, { removed, added }: Plan): boolean {
  const keepsOne = removed.size < entries.length;
  return isFlow ? keepsOne && entries[0]?.start !== start : keepsOne || added.size > 0;
}

/** Elements pair up in order. Where one list is longer, an element with no like in the other is new, or gone. */
function planList({ entries }: CollectionSyntax, before: Json[], after: Json[]): Plan {
  const plan: Plan = { removed: new Set(), added: new Map(), edited: new Map() };
  const areAlike = (left: Json | undefined, right: Json | undefined): boolean =>
    sameContent(left, right) || (elementName(left) !== undefined && elementName(left) === elementName(right));
  let next = 0;
  for (const [index, entry] of entries.entries()) {
    const old = before[index];
    const surplus = after.length - next - (before.length - index);
    if (
      surplus < 0 &&
      !areAlike(old, after[next]) &&
      (next === after.length ||
        before.slice(index + 1, index + 1 - surplus).some((other) => areAlike(other, after[next])))
    ) {
      plan.removed.add(entry);
      continue;
    }
    const skipped =
      surplus > 0 ? after.slice(next, next + surplus + 1).findIndex((other) => areAlike(old, other)) : 0;
    if (skipped > 0)
      plan.added.set(
        index - 1,
        after.slice(next, (next += skipped)).map((value) => ({ value })),
      );
    plan.edited.set(entry, [old, after[next++] ?? null]);
  }
  if (next < after.length)
    plan.added.set(
      entries.length - 1,
      after.slice(next).map((value) => ({ value })),
    );
  return plan;
}
