import { InputError } from '../../base/errors.js';
import { manifestsOf, type Manifest } from '../../kubernetes/manifests.js';
import type { YamlDocument } from '../../yaml/documents.js';
import type { FileText } from './file-text.js';
import { findFiles, type FoundFile } from './find-files.js';
import { displayPath } from './folders.js';
import { cachingFileParser, type ParsedFile, type ReadFile } from './parsed-files.js';
import type { KustomizeTargets } from './kustomize-targets.js';
import { ReferenceIndex } from './reference-index.js';
import { isNearlyAnObject, looksLikeManifest, whyNotAManifest } from './manifest-detection.js';

/** An input file with all of its YAML documents. A skipped document has no manifests. */
export interface InputFile {
  source: FileText;
  documents: { document: YamlDocument; manifests: Manifest[] }[];
}

/** A file or document that was skipped, and why. */
export interface SkippedInput {
  location: string;
  reason: string;
  /** True if the input may have been meant as a manifest, so that it is reported even without `--explain`. */
  isLikelyManifest?: boolean;
}

/** The files to evaluate, the skipped inputs, and the kustomize targets that a rename must not break. */
export interface Inputs {
  files: InputFile[];
  skipped: SkippedInput[];
  kustomizeTargets: KustomizeTargets;
}

/** Reads the manifests in files and folders, each file once. Throws one `InputError` that names every bad file. */
export async function readInputs(
  paths: readonly string[],
  exclude: readonly string[],
  read: ReadFile,
): Promise<Inputs> {
  const found = await findFiles(paths, exclude);
  const parse = cachingFileParser(read);
  const referenceIndex = new ReferenceIndex(parse);
  const inputs: Inputs = { files: [], skipped: [], kustomizeTargets: referenceIndex.kustomizeTargets };
  const problems = new Set<string>();

  for (const path of [...found.kustomizations].map(displayPath)) {
    const { documents, problem } = await parse(path);
    // A broken kustomization matters only when a folder is searched: its patch files would be mistaken for manifests.
    if (problem !== undefined && found.files.some(({ isExplicit }) => !isExplicit)) problems.add(problem);
    await referenceIndex.addFile(documents, path);
  }
  for (const { path, skipReason } of found.files)
    if (skipReason === undefined && !referenceIndex.roleOf(path))
      await referenceIndex.addFile((await parse(path)).documents, path);

  for (const file of found.files) {
    try {
      const reason = file.skipReason ?? whyNotAResource(file, referenceIndex);
      if (reason !== undefined)
        inputs.skipped.push({ location: file.path, reason, isLikelyManifest: file.isLikelyManifest });
      else addToInputs(file, await parse(file.path), inputs);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.add(error.message);
    }
  }
  if (problems.size > 0) throw new InputError([...problems].join('\n'));
  return inputs;
}

function whyNotAResource(
  { path, isExplicit }: FoundFile,
  referenceIndex: ReferenceIndex,
): string | undefined {
  const reference = referenceIndex.roleOf(path);
  if (!reference) return undefined;
  const reason = `${reference.role} of ${reference.namedBy}`;
  if (isExplicit && reference.role === 'a patch')
    throw new InputError(`${path}: not a whole object: it is ${reason}`);
  return isExplicit ? undefined : reason;
}

function addToInputs(
  { path, isExplicit }: FoundFile,
  { source, documents, problem = '' }: ParsedFile,
  inputs: Inputs,
): void {
  if (!source || problem !== '') {
    if (isExplicit) throw new InputError(problem);
    if (!source || looksLikeManifest(source.text))
      throw new InputError(`${problem}\n${path}: if it is no manifest, leave it out with --exclude`);
    inputs.skipped.push({ location: path, reason: 'it cannot be parsed, and does not look like a manifest' });
    return;
  }
  const opened = documents.map((document) => {
    const reason = isExplicit || document.value === null ? undefined : whyNotAManifest(document.value, path);
    if (reason === undefined) return { document, manifests: manifestsOf(document) };
    inputs.skipped.push({
      location: document.locate([]),
      reason,
      isLikelyManifest: isNearlyAnObject(document.value),
    });
    return { document, manifests: [] };
  });
  if (isExplicit || opened.some(({ manifests }) => manifests.length > 0))
    inputs.files.push({ source: path === '-' ? source : { ...source, name: path }, documents: opened });
}
