import { InputError } from '../base/errors.js';
import { isMap, isUnset, type Json, type JsonMap } from '../base/json.js';
import { stringAt, valueAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { readManifestDocuments, type Source, type YamlDocument } from '../yaml/documents.js';
import { NAME, sameKind, groupVersionKindOf } from './objects.js';

/** A Kubernetes object in a file. */
export interface Manifest {
  object: JsonMap;
  /** Where it is in its document: the root, or an item of a List. */
  path: Path;
  /** Whether its apiVersion and kind come from a typed list, and so are not in its own text. */
  inheritsType: boolean;
}

const TYPE_KEYS = ['apiVersion', 'kind'];

/** Why a value is no Kubernetes object, if it is none. */
export function whyNotAnObject(value: Json): string | undefined {
  const missing = TYPE_KEYS.filter((key) => stringAt(value, [key]) === '');
  return missing.length > 0 ? `not a Kubernetes object: it has no ${missing.join(' and no ')}` : undefined;
}

/** The Kubernetes objects of a document, with Lists opened. */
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
    // As for kubectl, an item of a ConfigMapList that states neither key is a ConfigMap.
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

/** Whether a value is what kustomize and kpt hand to a KRM function. */
export function isResourceList(value: Json): boolean {
  return sameKind(groupVersionKindOf(value), { group: 'config.kubernetes.io', kind: 'ResourceList' });
}

/** A new version of a manifest's object, as its place in the document must hold it. */
export function withoutInheritedType({ path, inheritsType }: Manifest, object: JsonMap, root: Json): JsonMap {
  if (!inheritsType) return object;
  const typeless = Object.entries(object).flatMap(([key, value]): [string, Json][] => {
    const written = TYPE_KEYS.includes(key) ? valueAt(root, [...path, key]) : value;
    return written === undefined ? [] : [[key, written]];
  });
  return Object.fromEntries(typeless);
}

/** Every Kubernetes object in the files, with Lists opened. */
export function readObjects(sources: readonly Source[], warn?: (message: string) => void): JsonMap[] {
  const documents = sources.flatMap(readManifestDocuments);
  for (const warning of documents.flatMap(({ warnings }) => warnings)) warn?.(warning);
  return documents.flatMap(manifestsOf).map(({ object }) => object);
}
