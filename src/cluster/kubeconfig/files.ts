import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { InputError, messageOf } from '../../base/errors.js';
import { isMap, nonEmptyTextOf, type Json, type JsonMap } from '../../base/json.js';
import { listAt, mapAt, valueAt } from '../../base/paths.js';

/** A raw cluster, user or context entry. Its fields are validated only when they are used. */
export interface KubeconfigEntry {
  fields: JsonMap;
  /** The folder of the entry's kubeconfig file, against which relative paths are resolved. */
  folder: string;
}

/** The entries of one or more kubeconfigs, by name. */
export interface Kubeconfig extends Record<'cluster' | 'user' | 'context', Map<string, KubeconfigEntry>> {
  currentContext?: string;
}

/**
 * Reads and merges kubeconfigs as kubectl does: the first entry with a name wins, with no merging of fields, and so
 * does the first `current-context`.
 */
export function readKubeconfigs(files: readonly string[]): Kubeconfig {
  const merged: Kubeconfig = { cluster: new Map(), user: new Map(), context: new Map() };
  for (const file of files) {
    const content = readKubeconfig(file);
    const folder = dirname(resolve(file));
    merged.currentContext ??= textAt(content, 'current-context');
    for (const kind of ['cluster', 'user', 'context'] as const) {
      for (const item of listAt(content, [`${kind}s`])) {
        const name = textAt(item, 'name');
        if (name !== undefined && !merged[kind].has(name))
          merged[kind].set(name, { fields: mapAt(item, [kind]), folder });
      }
    }
  }
  return merged;
}

/** Returns a scalar field as a string, or `undefined` if it is absent or empty. */
export function textAt(fields: Json | undefined, key: string): string | undefined {
  return nonEmptyTextOf(valueAt(fields, [key]));
}

/** Returns the elements of a list field as strings. */
export function textsAt(fields: Json | undefined, key: string): string[] {
  return listAt(fields, [key]).map((item) => nonEmptyTextOf(item) ?? '');
}

/** Checks whether a field is true, in any spelling that kubectl accepts. */
export function isTrueAt(fields: Json | undefined, key: string): boolean {
  return /^(true|y|yes|on)$/i.test(textAt(fields, key) ?? '');
}

function readKubeconfig(file: string): JsonMap {
  try {
    const [document] = parseAllDocuments(decode(readFileSync(file)), {
      merge: true,
      uniqueKeys: false,
      logLevel: 'error',
    });
    const [error] = document?.errors ?? [];
    // The parser's message is not used, since it may quote the file, which contains credentials.
    if (error) throw new Error(`line ${error.linePos?.[0].line ?? 1} is not valid YAML`);
    const content: unknown = document?.toJS({ maxAliasCount: -1 }) ?? {};
    if (!isMap(content)) throw new Error('it is not a map of clusters, users and contexts');
    return content;
  } catch (error) {
    const cause = error instanceof ReferenceError ? 'an alias has no anchor' : messageOf(error);
    throw new InputError(`cannot read the kubeconfig ${file}: ${cause}`);
  }
}

/** Decodes UTF-8, or UTF-16 with a byte order mark, which Windows PowerShell's `>` writes and kubectl accepts. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8').decode(bytes);
}
