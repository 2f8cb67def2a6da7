import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { isSpecialFile } from '../../base/collect-files.js';

/** The names under which kustomize looks for its file. */
export const KUSTOMIZATION_FILE = /^(kustomization\.ya?ml|Kustomization)$/;

/** One spelling for all the ways to a file, whether or not it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/** A folder's entries, or none if it cannot be listed. For folders that the user did not ask for. */
export function entriesIfReadable(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** What a folder and those above it hold, up to the root of its Git repository. */
interface FolderContext {
  kustomizations: string[];
  /** The outermost Helm chart that it is in. */
  chart?: string;
}

/** Gives the surroundings of a real path, and lists each folder once. */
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

/** Whether a folder is a chart's `crds/`, whose files Helm applies as they are. */
export function isInChartCrds(chart: string, folder: string): boolean {
  return relative(chart, folder).split(sep)[0] === 'crds';
}

/** A path as the user would type it here. */
export function displayPath(path: string): string {
  return relative('.', path) || '.';
}
