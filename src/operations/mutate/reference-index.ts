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

/**
 * Records the files and objects that kustomizations and RuleTests refer to, so that `mutate` can skip files such as
 * patches, and avoid renames that would break a reference.
 */
export class ReferenceIndex {
  readonly kustomizeTargets = new KustomizeTargets();
  readonly #roles = new Map<string, { role: FileRole; namedBy: string }>();
  readonly #seen = new Set<Json>();

  constructor(private readonly parse: (path: string) => Promise<ParsedFile>) {}

  /**
   * Returns a file's role and the file that refers to it, or `undefined` if no added file names it as a non-resource.
   */
  roleOf(path: string): { role: FileRole; namedBy: string } | undefined {
    return this.#roles.size > 0 ? this.#roles.get(realPath(path)) : undefined;
  }

  /** Records the files and objects that a file's documents refer to. */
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
        // Paths in a plugin's configuration are relative to the kustomization's folder, not to the plugin's own file.
        if (groupVersionKindOf(nested).version !== '') await this.#addDocument(nested, file, locate);
      }
    }
  }

  /**
   * Returns the documents of an entry that is an object, inline YAML or a path. A missing or broken file gives none,
   * since that is for kustomize to report.
   */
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
