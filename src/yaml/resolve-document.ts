import { isMap, type Json, type JsonMap } from '../base/json.js';
import { setChild } from '../base/patch.js';
import { quote } from '../base/text.js';
import { isMerge, YamlSyntaxError, type CollectionNode, type SyntaxNode } from './syntax.js';

/**
 * The limit on what aliases may add to a document, counted in values plus characters. It is more than Kubernetes would
 * store.
 */
const MAX_ALIAS_EXPANSION = 3 * 2 ** 20;

/** A document's value, and the value of each alias and `<<` merge in it, keyed by start offset. */
export interface ResolvedDocument {
  value: Json;
  aliasValues: Map<number, Json>;
}

/**
 * Converts a syntax tree to its value, or throws `YamlSyntaxError`. An alias shares its anchor's value but counts at
 * its full size, so that a "billion laughs" document is rejected without being expanded. The last duplicate key wins,
 * unless `onRepeatedKey` throws.
 */
export function resolveDocument(
  root: SyntaxNode,
  onRepeatedKey: (problem: YamlSyntaxError) => void,
): ResolvedDocument {
  const anchors = new Map<string, { value: Json; size: number }>();
  const aliasValues = new Map<number, Json>();
  let size = 0;
  let aliased = 0;
  const refuse = ({ start }: SyntaxNode, problem: string): never => {
    throw new YamlSyntaxError(start, problem);
  };

  function convert(node: SyntaxNode): Json {
    if (node.type === 'alias') {
      const anchor =
        anchors.get(node.name) ?? refuse(node, `no anchor ${quote(node.name)} ends before this alias`);
      size += anchor.size;
      aliased += anchor.size;
      aliasValues.set(node.start, anchor.value);
      return aliased > MAX_ALIAS_EXPANSION ? refuse(node, 'aliases expand to more than 3 MiB') : anchor.value;
    }
    const sizeBefore = size++;
    let value: Json;
    if (node.type === 'scalar') {
      if (Number.isNaN(node.value)) refuse(node, 'Kubernetes has no infinity or NaN; quote it if it is text');
      size += node.end - node.start;
      value = node.value;
    } else
      value = node.type === 'list' ? node.entries.map((entry) => convert(entry.value)) : convertMap(node);
    if (node.anchor !== undefined) anchors.set(node.anchor, { value, size: size - sizeBefore });
    return value;
  }

  function convertMap(node: CollectionNode): Json {
    const map: JsonMap = {};
    const seenKeys = new Set<string>();
    for (const entry of node.entries) {
      const { key: keyNode = node } = entry;
      const [key, value] = [convert(keyNode), convert(entry.value)];
      if (isMerge(entry)) {
        aliasValues.set(entry.value.start, value);
        for (const merged of [value].flat().toReversed()) {
          if (!isMap(merged)) return refuse(keyNode, '<< takes a map or a list of maps');
          for (const [mergedKey, mergedValue] of Object.entries(merged))
            setChild(map, mergedKey, mergedValue);
        }
        continue;
      }
      if (typeof key === 'object')
        return refuse(keyNode, 'a key must be text; is this an unrendered template?');
      if (seenKeys.has(String(key)))
        onRepeatedKey(new YamlSyntaxError(keyNode.start, `the key ${quote(key)} is given twice`));
      seenKeys.add(String(key));
      setChild(map, String(key), value);
    }
    return map;
  }

  return { value: convert(root), aliasValues };
}
