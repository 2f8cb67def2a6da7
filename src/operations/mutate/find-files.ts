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
  /** The user named it, so what it holds has to be objects. */
  isExplicit: boolean;
  /** Why it is not even read. */
  skipReason?: string;
  /** Its name is that of a manifest, so the user is told that it is passed over. */
  isLikelyManifest?: boolean;
}

/** What the paths on the command line lead to. */
export interface FoundFiles {
  files: FoundFile[];
  /** The kustomization files among, beside and above them, excluded ones too. */
  kustomizations: Set<string>;
}

const EXCLUDED_REASON = '--exclude matches it';

/** The files named, and those in and below the folders named, in name order and each once. `-` is standard input. */
export async function findFiles(paths: readonly string[], exclude: readonly string[]): Promise<FoundFiles> {
  const found: FoundFiles = { files: [], kustomizations: new Set() };
  const isExcluded = await globMatcher(exclude);
  const folderContextOf = folderContextFinder();

  /** Notes the kustomizations that may name a folder's files, and says why a chart's files are passed over. */
  function scanFolderContext(folder: string): string | undefined {
    const real = realPath(folder);
    const { kustomizations, chart } = folderContextOf(real);
    if (chart !== undefined && !isInChartCrds(chart, real))
      return `part of the Helm chart ${displayPath(chart)}`;
    for (const file of kustomizations) found.kustomizations.add(file);
    return undefined;
  }

  /** An excluded overlay still patches what is not excluded. */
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

/** Of two ways to one file, that which reads it wins, and then that which names it. */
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

/** As in .gitignore, a glob without a slash matches at any depth, and one for a folder matches all in it. */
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
