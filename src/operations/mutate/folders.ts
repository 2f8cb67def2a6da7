import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { isSpecialFile } from '../../base/collect-files.js';

/** The file names that kustomize accepts for a kustomization. */
export const KUSTOMIZATION_FILE = /^(kustomization\.ya?ml|Kustomization)$/;

/**
 * Returns a file's canonical path, with symlinks resolved. If that fails, as for a missing file, returns its absolute
 * path.
 */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/** Lists a folder, or returns an empty list on an error. Use it for folders that the user did not ask to read. */
export function entriesIfReadable(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The kustomizations and the Helm chart found in a folder and its parents, up to the root of its Git repository. */
interface FolderContext {
  kustomizations: string[];
  /** The folder of the outermost Helm chart that contains this folder. */
  chart?: string;
}

/**
 * Returns a function that finds the `FolderContext` of a canonical path. Results are cached, so a folder is listed
 * once.
 */
export function folderContextFinder(): (folder: string) => FolderContext {
  const cache = new Map<string, FolderContext>();
  return function find(folder): FolderContext {
    let found = cache.get(folder);
    if (found) return found;
    const entries = entriesIfReadable(folder);
    const names = entries.map(({ name }) => name);
    const isRoot = names.includes('.git') || dirname(folder) === folder;
    const parent: FolderContext = isRoot ? { kustomizations: [] } : find(dirname(folder));
    const own = entries
      .filter(
        (entry) => KUSTOMIZATION_FILE.test(entry.name) && !isSpecialFile(entry, join(folder, entry.name)),
      )
      .map(({ name }) => join(folder, name));
    found = {
      kustomizations: [...parent.kustomizations, ...own],
      chart: parent.chart ?? (names.includes('Chart.yaml') ? folder : undefined),
    };
    cache.set(folder, found);
    return found;
  };
}

/** Checks whether a folder is in a chart's `crds/`, whose files Helm applies without templating. */
export function isInChartCrds(chart: string, folder: string): boolean {
  return relative(chart, folder).split(sep)[0] === 'crds';
}

/** Returns a path relative to the working directory, for messages. */
export function displayPath(path: string): string {
  return relative('.', path) || '.';
}
