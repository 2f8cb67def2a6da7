import { dirname, join, normalize, relative } from 'node:path';
import { InputError } from '../../base/errors.js';
import {
  DATA_FILES,
  fileKey,
  IGNORED_NAMES,
  noFilesError,
  isFolder,
  isSpecialFile,
  listFolder,
  SPECIAL_FILE_REASON,
} from '../../base/collect-files.js';
import {
  entriesIfReadable,
  isInChartCrds,
  KUSTOMIZATION_FILE,
  realPath,
  displayPath,
  folderContextFinder,
} from './folders.js';

/** A file that may hold manifests, or a folder that is left out. */
export interface FoundFile {
  path: string;
  /** True if the user named the file itself, in which case it must hold Kubernetes objects. */
  isExplicit: boolean;
  /** Why the file is skipped without being read. */
  skipReason?: string;
  /** True if the skipped file is named like a manifest, so that the user gets a warning. */
  isLikelyManifest?: boolean;
}

/** The files found from the paths on the command line. */
export interface FoundFiles {
  files: FoundFile[];
  /** The kustomization files in those files' folders and in their parent folders, including excluded ones. */
  kustomizations: Set<string>;
}

const EXCLUDED_REASON = '--exclude matches it';

/** Finds the named files, and walks the named folders, in name order and without duplicates. `-` is standard input. */
export async function findFiles(paths: readonly string[], exclude: readonly string[]): Promise<FoundFiles> {
  const found: FoundFiles = { files: [], kustomizations: new Set() };
  const isExcluded = await globMatcher(exclude);
  const folderContextOf = folderContextFinder();

  /**
   * Records the kustomizations that may refer to a folder's files. If the folder is in a Helm chart, and not in its
   * `crds/`, it returns the reason to skip those files instead.
   */
  function scanFolderContext(folder: string): string | undefined {
    const real = realPath(folder);
    const { kustomizations, chart } = folderContextOf(real);
    if (chart !== undefined && !isInChartCrds(chart, real))
      return `part of the Helm chart ${displayPath(chart)}`;
    for (const file of kustomizations) found.kustomizations.add(file);
    return undefined;
  }

  /** Records the kustomizations in an excluded folder, since an excluded overlay can still patch included files. */
  function scanExcludedFolder(folder: string): void {
    for (const entry of entriesIfReadable(folder)) {
      if (KUSTOMIZATION_FILE.test(entry.name)) scanFolderContext(folder);
      else if (entry.isDirectory() && !IGNORED_NAMES.test(entry.name))
        scanExcludedFolder(join(folder, entry.name));
    }
  }

  function walk(folder: string, root: string): void {
    const chartSkipReason = scanFolderContext(folder);
    for (const entry of listFolder(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && !DATA_FILES.include.test(entry.name)) continue;
      if (isExcluded(path) || isExcluded(relative(root, path))) {
        found.files.push({ path, isExplicit: false, skipReason: EXCLUDED_REASON });
        if (entry.isDirectory()) scanExcludedFolder(path);
      } else if (entry.isDirectory()) walk(path, root);
      else if (isSpecialFile(entry, path))
        found.files.push({
          path,
          isExplicit: false,
          skipReason: SPECIAL_FILE_REASON,
          isLikelyManifest: true,
        });
      else found.files.push({ path, isExplicit: false, skipReason: chartSkipReason });
    }
  }

  for (const path of new Set(paths)) {
    const countBefore = found.files.length;
    if (path === '-') found.files.push({ path, isExplicit: true });
    else if (isExcluded(normalize(path)))
      found.files.push({ path, isExplicit: true, skipReason: EXCLUDED_REASON });
    else if (isFolder(path)) walk(path, path);
    else {
      scanFolderContext(dirname(path));
      found.files.push({ path, isExplicit: true });
    }
    if (found.files.length === countBefore) throw noFilesError(path, DATA_FILES);
  }
  return { ...found, files: dedupeFiles(found.files) };
}

/**
 * Keeps one entry for each file. An entry that is read wins over a skipped one, and an explicit one over a found one.
 */
function dedupeFiles(files: readonly FoundFile[]): FoundFile[] {
  const rank = ({ skipReason, isExplicit }: FoundFile): number =>
    skipReason === undefined ? 1 + Number(isExplicit) : 0;
  const best = new Map<string, FoundFile>();
  for (const file of files) {
    const key = fileKey(file.path);
    const earlier = best.get(key);
    if (!earlier || rank(file) > rank(earlier)) best.set(key, file);
  }
  return [...best.values()];
}

/**
 * Returns a matcher for `--exclude`. As in .gitignore, a glob without a slash matches at any depth, and a glob that
 * matches a folder matches everything in it.
 */
async function globMatcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  if (globs.some((glob) => glob === '' || glob.startsWith('!')))
    throw new InputError('--exclude takes a glob that is not empty and does not start with "!"');
  const { default: picomatch } = await import('picomatch');
  const patterns = globs
    .map((glob) => glob.replace(/\/$/, ''))
    .map((glob) => (glob.includes('/') ? glob : `**/${glob}`));
  const matches = picomatch([...patterns, ...patterns.map((glob) => `${glob}/**`)], { dot: true });
  return (path) => matches(path);
}
