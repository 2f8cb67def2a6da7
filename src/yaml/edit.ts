import { elementName } from '../base/elements.js';
import { catchInputError, InputError } from '../base/errors.js';
import { isMap, getOwn, deepEqual, textOf, type Json, type JsonMap } from '../base/json.js';
import { isJsonText, readManifestDocuments, type YamlDocument } from './documents.js';
import { endsInUnterminatedBlock } from './final-block.js';
import { layoutOf, type EntryContent } from './layout.js';
import { TextEdits, type Rearrangement, type EntryRef } from './text-edits.js';
import {
  isCollection,
  isMerge,
  keyOfEntry,
  type CollectionNode,
  type EntryNode,
  type SyntaxNode,
} from './syntax.js';

/** The text of a document, which is a map, with a new value. Only the lines that must change do. */
export function rewriteDocument(
  document: YamlDocument,
  value: Json,
  warn?: (message: string) => void,
): string {
  const { text, syntax } = document;
  const layout = layoutOf(text, syntax, isJsonText(text));
  const editor = new Editor(document, new TextEdits(text, layout));
  const rewritten = editor.edit(syntax, document.value, value) ? editor.textEdits.result() : '';
  const [readBack] = catchInputError(() => readManifestDocuments({ name: '', text: rewritten })) ?? [];
  if (!deepEqual(readBack?.value, value))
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
  readonly #changedAnchors = new Map<string, Json | undefined>();
  /** Whether a line had to be added after a block for which `endsInUnterminatedBlock` holds. */
  terminatesBlock = false;

  constructor(
    readonly document: YamlDocument,
    readonly textEdits: TextEdits,
  ) {}

  /** Makes a node hold `after`, or returns false if it must be written anew. */
  edit(node: SyntaxNode, before: Json | undefined, after: Json): boolean {
    if (node.type === 'alias')
      return deepEqual(
        this.#changedAnchors.has(node.name) ? this.#changedAnchors.get(node.name) : before,
        after,
      );
    if (deepEqual(before, after)) return this.#keep(node);
    if (!isCollection(node) || !this.#editEntries(node, before, after)) return false;
    if (node.anchor !== undefined) this.#changedAnchors.set(node.anchor, after);
    return true;
  }

  #editEntry(ref: EntryRef, before: Json | undefined, after: Json): void {
    if (this.edit(ref.entry.value, before, after)) return;
    this.#dropAnchors(ref.entry.value);
    this.textEdits.replace(ref, after);
  }

  /** Leaves a node's value as it is, which takes a copy for each alias in it whose anchor has changed. */
  #keep(node: SyntaxNode): true {
    if (this.#changedAnchors.size === 0) return true;
    if (isCollection(node)) for (const entry of node.entries) this.#keepEntry({ parent: node, entry });
    if (node.anchor !== undefined) this.#changedAnchors.delete(node.anchor);
    return true;
  }

  #keepEntry(ref: EntryRef): void {
    const { value } = ref.entry;
    const old = this.document.aliasValues.get(value.start) ?? null;
    if (value.type === 'alias') this.#editEntry(ref, old, old);
    else this.#keep(value);
  }

  #dropAnchors(node: SyntaxNode | undefined): void {
    if (node?.anchor !== undefined) this.#changedAnchors.set(node.anchor, undefined);
    if (!node || !isCollection(node)) return;
    for (const { key, value } of node.entries) for (const child of [key, value]) this.#dropAnchors(child);
  }

  #editEntries(node: CollectionNode, before: Json | undefined, after: Json): boolean {
    const diff = this.#diffEntries(node, before, after);
    if (!diff || !canRearrange(node, diff)) return false;
    for (const entry of node.entries) {
      const [old, wanted] = diff.edited.get(entry) ?? [];
      if (diff.removed.has(entry)) for (const part of [entry.key, entry.value]) this.#dropAnchors(part);
      else if (wanted === undefined) this.#keepEntry({ parent: node, entry });
      else this.#editEntry({ parent: node, entry }, old, wanted);
    }
    if (diff.added.has(node.entries.length - 1) && this.#keepsFinalBlock(node.entries, diff))
      this.terminatesBlock = true;
    if (diff.removed.size + diff.added.size > 0) this.textEdits.rearrange(node, diff);
    return true;
  }

  #keepsFinalBlock(entries: readonly EntryNode[], { removed }: EntryDiff): boolean {
    const last = entries.at(-1);
    return (
      last !== undefined && !removed.has(last) && endsInUnterminatedBlock(last.value, this.document.text)
    );
  }

  /** A key may be an alias too. */
  #keyOf(entry: EntryNode): string {
    return keyOfEntry(entry) ?? textOf(this.document.aliasValues.get(entry.key?.start ?? -1)) ?? '';
  }

  #diffEntries(node: CollectionNode, before: Json | undefined, after: Json): EntryDiff | undefined {
    if (isMap(before) && isMap(after)) return this.#diffMap(node, before, after);
    return Array.isArray(before) && Array.isArray(after) ? diffList(node, before, after) : undefined;
  }

  /** Of the entries that give a key, the last counts. A merged key is overridden at the end, or taken out of a copy. */
  #diffMap({ entries }: CollectionNode, before: JsonMap, after: JsonMap): EntryDiff {
    const diff: EntryDiff = { removed: new Set(), added: new Map(), edited: new Map() };
    const isKept = (key: string): boolean => Object.hasOwn(after, key);
    const withoutRemovedKeys = (merged: Json): Json => {
      if (Array.isArray(merged)) return merged.map(withoutRemovedKeys);
      return isMap(merged)
        ? Object.fromEntries(Object.entries(merged).filter(([key]) => isKept(key)))
        : merged;
    };
    const entryByKey = new Map<string, EntryNode>();
    for (const entry of entries) {
      const merged = isMerge(entry) ? this.document.aliasValues.get(entry.value.start) : undefined;
      const key = this.#keyOf(entry);
      if (merged !== undefined) {
        diff.edited.set(entry, [merged, withoutRemovedKeys(merged)]);
        for (const map of [merged].flat()) for (const name of Object.keys(map ?? {})) entryByKey.delete(name);
      } else if (isKept(key)) entryByKey.set(key, entry);
      else diff.removed.add(entry);
    }
    const added: EntryContent[] = [];
    for (const [key, value] of Object.entries(after)) {
      const definingEntry = entryByKey.get(key);
      if (definingEntry) diff.edited.set(definingEntry, [getOwn(before, key), value]);
      else if (!deepEqual(getOwn(before, key), value)) added.push({ key, value });
    }
    // The order of keys means nothing, so a block that must stay last does.
    if (added.length > 0)
      diff.added.set(entries.length - (this.#keepsFinalBlock(entries, diff) ? 2 : 1), added);
    return diff;
  }
}

/** An entry that is neither edited nor removed keeps its value. */
interface EntryDiff extends Rearrangement {
  edited: Map<EntryNode, [before: Json | undefined, after: Json]>;
}

/** What would be left empty is written anew. So is `a: b` in a flow list, a map that has room for no other key. */
function canRearrange({ isFlow, entries, start }: CollectionNode, { removed, added }: EntryDiff): boolean {
  const keepsOne = removed.size < entries.length;
  return isFlow ? keepsOne && entries[0]?.start !== start : keepsOne || added.size > 0;
}

/** Elements pair up in order. Where one list is longer, an element with no like in the other is new, or gone. */
function diffList({ entries }: CollectionNode, before: Json[], after: Json[]): EntryDiff {
  const diff: EntryDiff = { removed: new Set(), added: new Map(), edited: new Map() };
  const areAlike = (left: Json | undefined, right: Json | undefined): boolean =>
    deepEqual(left, right) || (elementName(left) !== undefined && elementName(left) === elementName(right));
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
      diff.removed.add(entry);
      continue;
    }
    const skipped =
      surplus > 0 ? after.slice(next, next + surplus + 1).findIndex((other) => areAlike(old, other)) : 0;
    if (skipped > 0)
      diff.added.set(
        index - 1,
        after.slice(next, (next += skipped)).map((value) => ({ value })),
      );
    diff.edited.set(entry, [old, after[next++] ?? null]);
  }
  if (next < after.length)
    diff.added.set(
      entries.length - 1,
      after.slice(next).map((value) => ({ value })),
    );
  return diff;
}
