import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isMap, type Json } from '../../base/json.js';
import { listAt } from '../../base/paths.js';
import { nameOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import type { YamlDocument } from '../../yaml/documents.js';
import { realPath, displayPath } from './folders.js';
import { parseFile, type ParsedFile } from './parsed-files.js';
import { KustomizeTargets } from './kustomize-targets.js';
import { isInlineYaml, referencesOf, replacementTargets, type FileRole } from './references.js';

/** What the files of a repository say about each other. */
export class ReferenceIndex {
  readonly kustomizeTargets = new KustomizeTargets();
  readonly #roles = new Map<string, { role: FileRole; namedBy: string }>();
  readonly #seen = new Set<Json>();

  constructor(private readonly parse: (path: string) => Promise<ParsedFile>) {}

  /** What a file is, and to whom, if a document that was studied names it as something other than a resource. */
  roleOf(path: string): { role: FileRole; namedBy: string } | undefined {
    return this.#roles.size > 0 ? this.#roles.get(realPath(path)) : undefined;
  }

  /** Takes note of the files and objects that a file's documents refer to. */
  async addFile(documents: readonly YamlDocument[], file: string): Promise<void> {
    for (const { value, locate } of documents) {
      await this.#addDocument(value, file, () => locate([]));
      for (const [index, item] of listAt(value, ['items']).entries())
        if (groupVersionKindOf(item).kind === 'Kustomization')
          await this.#addDocument(item, file, () => locate(['items', index]));
    }
  }

  async #addDocument(value: Json, file: string, locate: () => string): Promise<void> {
    const references = this.#seen.has(value) ? undefined : referencesOf(value, file);
    if (!references) return;
    this.#seen.add(value);
    const [folder, location] = [dirname(file), locate()];
    this.kustomizeTargets.addAffixes(value);
    for (const { path, role } of references.files)
      this.#roles.set(realPath(resolve(folder, path)), { role, namedBy: displayPath(file) });
    for (const target of references.targets) this.kustomizeTargets.add(target, location);
    for (const entry of references.untargetedPatches) {
      for (const patch of await this.#readValues(entry, folder))
        this.kustomizeTargets.add({ kind: groupVersionKindOf(patch).kind, name: nameOf(patch) }, location);
    }
    for (const entry of references.nested) {
      for (const nested of await this.#readValues(entry, folder)) {
        for (const target of replacementTargets(nested)) this.kustomizeTargets.add(target, location);
        // A plugin's paths start at the kustomization's folder, not at its own.
        if (groupVersionKindOf(nested).version !== '') await this.#addDocument(nested, file, locate);
      }
    }
  }

  /** What an entry holds or names. A missing or broken file holds nothing: that is for kustomize to report. */
  async #readValues(entry: Json, folder: string): Promise<Json[]> {
    if (typeof entry !== 'string') return isMap(entry) ? [entry] : [];
    const path = resolve(folder, entry);
    if (!isInlineYaml(entry) && !isRegularFile(path)) return [];
    const { documents } = isInlineYaml(entry)
      ? parseFile({ name: folder, text: entry })
      : await this.parse(displayPath(path));
    return documents.flatMap(({ value }) => [value, ...listAt(value, ['items'])]);
  }
}

function isRegularFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
