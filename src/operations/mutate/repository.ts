import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isMap, type Json } from '../../base/json.js';
import { listAt } from '../../base/paths.js';
import { nameOf, typeOf } from '../../kubernetes/objects.js';
import type { YamlDocument } from '../../yaml/documents.js';
import { realPath, shownPath } from './folders.js';
import { parseFile, type ParsedFile } from './parsed-files.js';
import { PatchedNames } from './patched-names.js';
import { isInline, referencesOf, replacementTargets, type FileRole } from './references.js';

/** What the files of a repository say about each other. */
export class Repository {
  readonly patchedNames = new PatchedNames();
  readonly #roles = new Map<string, { role: FileRole; namedBy: string }>();
  readonly #studied = new Set<Json>();

  constructor(private readonly parse: (path: string) => Promise<ParsedFile>) {}

  /** What a file is, and to whom, if a document that was studied names it as something other than a resource. */
  roleOf(path: string): { role: FileRole; namedBy: string } | undefined {
    return this.#roles.size > 0 ? this.#roles.get(realPath(path)) : undefined;
  }

  /** Takes note of the files and objects that a file's documents refer to. */
  async study(documents: readonly YamlDocument[], file: string): Promise<void> {
    for (const { value, locate } of documents) {
      await this.#study(value, file, () => locate([]));
      for (const [index, item] of listAt(value, ['items']).entries())
        if (typeOf(item).kind === 'Kustomization')
          await this.#study(item, file, () => locate(['items', index]));
    }
  }

  async #study(value: Json, file: string, locate: () => string): Promise<void> {
    const references = this.#studied.has(value) ? undefined : referencesOf(value, file);
    if (!references) return;
    this.#studied.add(value);
    const [folder, place] = [dirname(file), locate()];
    this.patchedNames.addAffixes(value);
    for (const { path, role } of references.files)
      this.#roles.set(realPath(resolve(folder, path)), { role, namedBy: shownPath(file) });
    for (const target of references.targets) this.patchedNames.add(target, place);
    for (const entry of references.untargeted) {
      for (const patch of await this.#valuesOf(entry, folder))
        this.patchedNames.add({ kind: typeOf(patch).kind, name: nameOf(patch) }, place);
    }
    for (const entry of references.nested) {
      for (const nested of await this.#valuesOf(entry, folder)) {
        for (const target of replacementTargets(nested)) this.patchedNames.add(target, place);
        // A plugin's paths start at the kustomization's folder, not at its own.
        if (typeOf(nested).version !== '') await this.#study(nested, file, locate);
      }
    }
  }

  /** What an entry holds or names. A missing or broken file holds nothing: that is for kustomize to report. */
  async #valuesOf(entry: Json, folder: string): Promise<Json[]> {
    if (typeof entry !== 'string') return isMap(entry) ? [entry] : [];
    const path = resolve(folder, entry);
    if (!isInline(entry) && !isRegularFile(path)) return [];
    const { documents } = isInline(entry)
      ? parseFile({ name: folder, text: entry })
      : await this.parse(shownPath(path));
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
