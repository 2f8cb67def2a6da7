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

/**
 * Returns a document's text, edited to hold a new value. The document must be a map. Only the lines that must change
 * are touched. Throws `InputError` if the result would not parse back to `value`.
 */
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
  // If removing entries has left a block scalar at the end of the text, restore its trailing line break.
  const lostBreak =
    endsInUnterminatedBlock(readBack?.syntax, rewritten) && !endsInUnterminatedBlock(syntax, text);
  return lostBreak ? rewritten + layout.lineBreak : rewritten;
}

/**
 * Walks a document in order and records text edits. An alias is kept only if its anchor's new value is also right for
 * the alias, and is otherwise replaced by a copy: `selector: *labels` must not change along with `labels: &labels`.
 */
class Editor {
  /** The new value of each anchor in scope that has changed. `undefined` means that the anchor was removed. */
  readonly #changedAnchors = new Map<string, Json | undefined>();
  /** Whether a line had to be added after an unterminated final block scalar. See `endsInUnterminatedBlock`. */
  terminatesBlock = false;

  constructor(
    readonly document: YamlDocument,
    readonly textEdits: TextEdits,
  ) {}

  /** Edits a node in place so that it holds `after`. Returns false if the caller must replace the whole node. */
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

  /** Preserves a node's value, by replacing each alias in it whose anchor has changed with a copy of the old value. */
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

  /** Returns an entry's key as a string, resolving the key if it is an alias. */
  #keyOf(entry: EntryNode): string {
    return keyOfEntry(entry) ?? textOf(this.document.aliasValues.get(entry.key?.start ?? -1)) ?? '';
  }

  #diffEntries(node: CollectionNode, before: Json | undefined, after: Json): EntryDiff | undefined {
    if (isMap(before) && isMap(after)) return this.#diffMap(node, before, after);
    return Array.isArray(before) && Array.isArray(after) ? diffList(node, before, after) : undefined;
  }

  /**
   * Diffs a map. Of duplicate keys, the last one is edited. A key that comes from a `<<` merge is changed by appending
   * an override, and removed by replacing the merged map with a copy that lacks it.
   */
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
    // Key order is not significant, so add new keys before an unterminated final block scalar, which must stay last.
    if (added.length > 0)
      diff.added.set(entries.length - (this.#keepsFinalBlock(entries, diff) ? 2 : 1), added);
    return diff;
  }
}

/** The changes to a collection's entries. An entry that is neither edited nor removed keeps its value. */
interface EntryDiff extends Rearrangement {
  edited: Map<EntryNode, [before: Json | undefined, after: Json]>;
}

/**
 * Checks whether a diff can be applied in place. It cannot if the collection would be left empty, or if it is a
 * braceless map such as `a: b` in a flow list, which cannot take another key.
 */
function canRearrange({ isFlow, entries, start }: CollectionNode, { removed, added }: EntryDiff): boolean {
  const keepsOne = removed.size < entries.length;
  return isFlow ? keepsOne && entries[0]?.start !== start : keepsOne || added.size > 0;
}

/**
 * Diffs a list by pairing elements in order. If the lengths differ, an element with no equal or same-named counterpart
 * in the other list counts as added or removed.
 */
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
