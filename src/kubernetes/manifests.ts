import { InputError } from '../base/errors.js';
import { isMap, isUnset, type Json, type JsonMap } from '../base/json.js';
import { stringAt, valueAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { readManifestDocuments, type Source, type YamlDocument } from '../yaml/documents.js';
import { NAME, sameKind, groupVersionKindOf } from './objects.js';

/** A Kubernetes object in a file. */
export interface Manifest {
  object: JsonMap;
  /** The object's path in its document: empty for the root, or the path of a List item. */
  path: Path;
  /** Whether its apiVersion and kind come from a typed list such as a ConfigMapList, and not from its own text. */
  inheritsType: boolean;
}

const TYPE_KEYS = ['apiVersion', 'kind'];

/** Explains why a value is not a Kubernetes object, or returns `undefined` if it has an apiVersion and a kind. */
export function whyNotAnObject(value: Json): string | undefined {
  const missing = TYPE_KEYS.filter((key) => stringAt(value, [key]) === '');
  return missing.length > 0 ? `not a Kubernetes object: it has no ${missing.join(' and no ')}` : undefined;
}

/** Returns a document's Kubernetes objects, with Lists flattened. Throws `InputError` for any other content. */
export function manifestsOf(document: YamlDocument): Manifest[] {
  function collect(value: Json, path: Path, inheritsType = false): Manifest[] {
    const problem = whyNotAnObject(value);
    if (!isMap(value) || problem !== undefined) throw new InputError(`${document.locate(path)}: ${problem}`);
    const name = valueAt(value, NAME) ?? '';
    if (typeof name !== 'string')
      throw new InputError(
        `${document.locate([...path, ...NAME])}: metadata.name reads as ${quote(name)}; put it in quotes`,
      );
    const { items, apiVersion = '' } = value;
    const kind = stringAt(value, ['kind']);
    if (!kind.endsWith('List') || !Array.isArray(items)) return [{ object: value, path, inheritsType }];
    // As in kubectl, an item of a ConfigMapList that has neither apiVersion nor kind is a ConfigMap.
    const itemType = { apiVersion, kind: kind.slice(0, -'List'.length) };
    const isTyped = itemType.kind !== '' && !isResourceList(value);
    return items.flatMap((item, index) =>
      isTyped && isMap(item) && TYPE_KEYS.every((key) => isUnset(item[key]))
        ? collect({ ...item, ...itemType }, [...path, 'items', index], true)
        : collect(item, [...path, 'items', index]),
    );
  }
  return document.value === null ? [] : collect(document.value, []);
}

/** Checks whether a value is a ResourceList, which kustomize and kpt pass to a KRM function. */
export function isResourceList(value: Json): boolean {
  return sameKind(groupVersionKindOf(value), { group: 'config.kubernetes.io', kind: 'ResourceList' });
}

/**
 * Prepares an edited object for writing back to its document, whose value is `root`. If the manifest inherited its
 * apiVersion and kind from a typed list, those keys are reset to what the document had.
 */
export function withoutInheritedType({ path, inheritsType }: Manifest, object: JsonMap, root: Json): JsonMap {
  if (!inheritsType) return object;
  const typeless = Object.entries(object).flatMap(([key, value]): [string, Json][] => {
    const written = TYPE_KEYS.includes(key) ? valueAt(root, [...path, key]) : value;
    return written === undefined ? [] : [[key, written]];
  });
  return Object.fromEntries(typeless);
}

/** Reads every Kubernetes object in the files, with Lists flattened. */
export function readObjects(sources: readonly Source[], warn?: (message: string) => void): JsonMap[] {
  const documents = sources.flatMap(readManifestDocuments);
  for (const warning of documents.flatMap(({ warnings }) => warnings)) warn?.(warning);
  return documents.flatMap(manifestsOf).map(({ object }) => object);
}
