import { isAlias, isMap as isMapNode, isNode, isScalar, isSeq, visit } from 'yaml';
import type { Document, Node, YAMLMap, YAMLSeq } from 'yaml';
import { InputError } from '../base/errors.js';
import { isMap, own, sameContent, type Json, type JsonMap } from '../base/json.js';
import { isMergeKey, keyText, readDocuments, type YamlDocument } from './documents.js';
import { toPortableJson, yamlText } from './output.js';

export function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The text of a document with a new value. Comments, order, quoting and line ends stay. */
export function rewriteDocument(document: YamlDocument, value: Json): string {
  const { text, tree } = document;
  let rewritten: string;
  if (isJsonText(text)) rewritten = `${toPortableJson(value, /\n([ \t]+)/.exec(text)?.[1])}\n`;
  else {
    tree.contents = update(tree, tree.contents, document.value, value);
    rewritten = yamlText(tree, layoutOf(text));
  }
  const [reread] = readDocuments({ name: document.locate([]), text: rewritten });
  if (!sameContent(reread?.value, value))
    throw new InputError(
      `${document.locate([])}: this document cannot be rewritten without changing its meaning`,
    );
  return text.includes('\r\n') ? rewritten.replace(/\r?\n/g, '\r\n') : rewritten;
}

function layoutOf(text: string): { indent: number; indentSeq: boolean; flowCollectionPadding: boolean } {
  const firstIndent = (keyAndChild: RegExp): number | undefined => {
    const [, key, child] = keyAndChild.exec(text) ?? [];
    return key === undefined || child === undefined ? undefined : child.length - key.length;
  };
  return {
    indent: Math.max(firstIndent(/^([ -]*)[^\s#-].*:\r?\n( +)[^\s#-]/m) ?? 2, 2),
    indentSeq: firstIndent(/^([ -]*)[^\s#-].*:\r?\n( *)- /m) !== 0,
    flowCollectionPadding: text.includes('{ '),
  };
}

/** The node for `after`, made from the node for `before` with as little change as there can be. */
function update(tree: Document, node: unknown, before: Json | undefined, after: Json): Node {
  if (isNode(node) && sameContent(before, after)) return node;
  if (isNode(node)) detachAliases(tree, node, before ?? null);
  if (isMapNode(node) && isMap(before) && isMap(after) && canEdit(node, before, after))
    return updateMap(tree, node, before, after);
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after))
    return updateList(tree, node, before, after);

  return isNode(node) ? inStyleOf(node, create(tree, after)) : create(tree, after);
}

function inStyleOf(node: Node, created: Node): Node {
  if (
    isScalar(node) &&
    isScalar(created) &&
    typeof created.value === 'string' &&
    node.type?.startsWith('QUOTE')
  )
    created.type = node.type;
  return Object.assign(created, {
    comment: node.comment,
    commentBefore: node.commentBefore,
    spaceBefore: node.spaceBefore,
  });
}

/** A merged key can be overridden but not removed. */
function canEdit(node: YAMLMap, before: JsonMap, after: JsonMap): boolean {
  return !node.items.some(isMergeKey) || Object.keys(before).every((key) => Object.hasOwn(after, key));
}

function updateMap(tree: Document, node: YAMLMap, before: JsonMap, after: JsonMap): Node {
  if (node.items.length === 0) node.flow = false;
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, value] = [own(before, key), own(after, key)];
    if (sameContent(old, value)) continue;
    const pair = node.items.find((item) => keyText(item) === key);
    if (value === undefined) {
      if (isNode(pair?.value)) detachAliases(tree, pair.value, old ?? null);
      node.items = node.items.filter((item) => item !== pair);
    } else if (pair) pair.value = update(tree, pair.value, old, value);
    else node.items.push(tree.createPair(create(tree, key), create(tree, value)));
  }
  return node;
}

function updateList(tree: Document, node: YAMLSeq, before: Json[], after: Json[]): Node {
  // Edits share what they leave alone, so after a removal each element is found by identity.
  const origin = (item: Json, index: number): number =>
    before.length === after.length ? index : before.indexOf(item);
  node.items = after.map((item, index) =>
    update(tree, node.items[origin(item, index)], before[origin(item, index)], item),
  );
  return node;
}

/** `selector: *labels` must not change along with `labels: &labels`, so it gets a copy of the old value. */
function detachAliases(tree: Document, node: Node, value: Json): void {
  if (isAlias(node) || node.anchor === undefined) return;
  visit(tree, {
    Alias: (_key, alias) =>
      alias.source === node.anchor && alias.resolve(tree) === node
        ? Object.assign(create(tree, value), { comment: alias.comment })
        : undefined,
  });
  node.anchor = undefined;
}

function create(tree: Document, value: Json): Node {
  return tree.createNode(value, { aliasDuplicateObjects: false });
}
