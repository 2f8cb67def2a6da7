import { dirname, join, normalize, relative } from 'node:path';
import { InputError } from '../../base/errors.js';
import {
  DATA_FILES,
  fileKey,
  HIDDEN,
  holdsNone,
  isFolder,
  isSpecialFile,
  listFolder,
  SPECIAL_FILE,
} from '../../base/files-at.js';
import {
  entriesIfReadable,
  isInCrds,
  KUSTOMIZATION_FILE,
  realPath,
  shownPath,
  surroundingsFinder,
} from './folders.js';

/** A file that may hold manifests, or a folder that is left out. */
export interface FoundFile {
  path: string;
  /** The user named it, so what it holds has to be objects. */
  isNamed: boolean;
  /** Why it is not even read. */
  whyPassedOver?: string;
  /** Its name is that of a manifest, so the user is told that it is passed over. */
  isSuspect?: boolean;
}

/** What the paths on the command line lead to. */
export interface FoundFiles {
  files: FoundFile[];
  /** The kustomization files among, beside and above them, excluded ones too. */
  kustomizations: Set<string>;
}

const EXCLUDED = '--exclude matches it';

/** The files named, and those in and below the folders named, in name order and each once. `-` is standard input. */
export async function findFiles(paths: readonly string[], exclude: readonly string[]): Promise<FoundFiles> {
  const found: FoundFiles = { files: [], kustomizations: new Set() };
  const isExcluded = await globMatcher(exclude);
  const surroundingsOf = surroundingsFinder();

  /** Notes the kustomizations that may name a folder's files, and says why a chart's files are passed over. */
  function survey(folder: string): string | undefined {
    const real = realPath(folder);
    const { kustomizations, chart } = surroundingsOf(real);
    if (chart !== undefined && !isInCrds(chart, real)) return `part of the Helm chart ${shownPath(chart)}`;
    for (const file of kustomizations) found.kustomizations.add(file);
    return undefined;
  }

  /** An excluded overlay still patches what is not excluded. */
  function surveyExcluded(folder: string): void {
    for (const entry of entriesIfReadable(folder)) {
      if (KUSTOMIZATION_FILE.test(entry.name)) survey(folder);
      else if (entry.isDirectory() && !HIDDEN.test(entry.name)) surveyExcluded(join(folder, entry.name));
    }
  }

  function walk(folder: string, root: string): void {
    const inChart = survey(folder);
    for (const entry of listFolder(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && !DATA_FILES.wanted.test(entry.name)) continue;
      if (isExcluded(path) || isExcluded(relative(root, path))) {
        found.files.push({ path, isNamed: false, whyPassedOver: EXCLUDED });
        if (entry.isDirectory()) surveyExcluded(path);
      } else if (entry.isDirectory()) walk(path, root);
      else if (isSpecialFile(entry, path))
        found.files.push({ path, isNamed: false, whyPassedOver: SPECIAL_FILE, isSuspect: true });
      else found.files.push({ path, isNamed: false, whyPassedOver: inChart });
    }
  }

  for (const path of new Set(paths)) {
    const countBefore = found.files.length;
    if (path === '-') found.files.push({ path, isNamed: true });
    else if (isExcluded(normalize(path))) found.files.push({ path, isNamed: true, whyPassedOver: EXCLUDED });
    else if (isFolder(path)) walk(path, path);
    else {
      survey(dirname(path));
      found.files.push({ path, isNamed: true });
    }
    if (found.files.length === countBefore) throw holdsNone(path, DATA_FILES);
  }
  return { ...found, files: eachOnce(found.files) };
}

/** Of two ways to one file, that which reads it wins, and then that which names it. */
function eachOnce(files: readonly FoundFile[]): FoundFile[] {
  const rank = ({ whyPassedOver, isNamed }: FoundFile): number =>
    whyPassedOver === undefined ? 1 + Number(isNamed) : 0;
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
