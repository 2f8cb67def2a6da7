import { InputError } from '../base/errors.js';
import { isMap, type Json, type JsonMap } from '../base/json.js';
import { stringAt, valueAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { readDocuments, type Source, type YamlDocument } from '../yaml/documents.js';
import { NAME } from './objects.js';

/** A Kubernetes object in a file. */
export interface Manifest {
  object: JsonMap;
  /** Where it is in its document: the root, or an item of a List. */
  path: Path;
  /** `file:line`. */
  place: string;
}

/** The Kubernetes objects of a document, with Lists opened. */
export function manifestsOf(document: YamlDocument): Manifest[] {
  function collect(value: Json, path: Path): Manifest[] {
    const place = document.locate(path);
    const missing = ['apiVersion', 'kind'].filter((key) => stringAt(value, [key]) === '');
    if (!isMap(value) || missing.length > 0) {
      throw new InputError(`${place}: not a Kubernetes object: it has no ${missing.join(' and no ')}`);
    }
    const name = valueAt(value, NAME) ?? '';
    if (typeof name !== 'string')
      throw new InputError(
        `${document.locate([...path, ...NAME])}: metadata.name reads as ${quote(name)}; put it in quotes`,
      );
    const { items } = value;
    if (!stringAt(value, ['kind']).endsWith('List') || !Array.isArray(items))
      return [{ object: value, path, place }];
    return items.flatMap((item, index) => collect(item, [...path, 'items', index]));
  }
  return document.value === null ? [] : collect(document.value, []);
}

/** Every Kubernetes object in the files, with Lists opened. */
export function readObjects(sources: readonly Source[]): JsonMap[] {
  return sources
    .flatMap((source) => readDocuments(source))
    .flatMap(manifestsOf)
    .map(({ object }) => object);
}
