import { InputError } from '../../base/errors.js';
import { manifestsOf, type Manifest } from '../../kubernetes/manifests.js';
import type { YamlDocument } from '../../yaml/documents.js';
import type { FileText } from './file-text.js';
import { findFiles, type FoundFile } from './find-files.js';
import { shownPath } from './folders.js';
import { fileParser, type ParsedFile, type ReadFile } from './parsed-files.js';
import type { PatchedNames } from './patched-names.js';
import { Repository } from './repository.js';
import { isNearlyAnObject, looksLikeManifest, whyNotWhole } from './whole-objects.js';

/** A file with all of its documents. One that is passed over has no manifests. */
export interface InputFile {
  source: FileText;
  documents: { document: YamlDocument; manifests: Manifest[] }[];
}

/** A file or document in a folder that holds nothing to apply. */
export interface PassedOver {
  place: string;
  reason: string;
  /** It may have been meant as a manifest, so the user is told without asking. */
  isSuspect?: boolean;
}

/** The files to judge, what was left out, and the names that must stay. */
export interface Inputs {
  files: InputFile[];
  passedOver: PassedOver[];
  patchedNames: PatchedNames;
}

/** Reads the manifests in files and folders, each file once. The `InputError` names every bad file. */
export async function readInputs(
  paths: readonly string[],
  exclude: readonly string[],
  read: ReadFile,
): Promise<Inputs> {
  const found = await findFiles(paths, exclude);
  const parse = fileParser(read);
  const repository = new Repository(parse);
  const inputs: Inputs = { files: [], passedOver: [], patchedNames: repository.patchedNames };
  const problems = new Set<string>();

  for (const path of [...found.kustomizations].map(shownPath)) {
    const { documents, problem } = await parse(path);
    // Its patches could not be told from the objects of a folder.
    if (problem !== undefined && found.files.some(({ isNamed }) => !isNamed)) problems.add(problem);
    await repository.study(documents, path);
  }
  for (const { path, whyPassedOver } of found.files)
    if (whyPassedOver === undefined && !repository.roleOf(path))
      await repository.study((await parse(path)).documents, path);

  for (const file of found.files) {
    try {
      const reason = file.whyPassedOver ?? whyNotAResource(file, repository);
      if (reason !== undefined)
        inputs.passedOver.push({ place: file.path, reason, isSuspect: file.isSuspect });
      else take(file, await parse(file.path), inputs);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.add(error.message);
    }
  }
  if (problems.size > 0) throw new InputError([...problems].join('\n'));
  return inputs;
}

function whyNotAResource({ path, isNamed }: FoundFile, repository: Repository): string | undefined {
  const use = repository.roleOf(path);
  if (!use) return undefined;
  const reason = `${use.role} of ${use.namedBy}`;
  if (isNamed && use.role === 'a patch') throw new InputError(`${path}: not a whole object: it is ${reason}`);
  return isNamed ? undefined : reason;
}

function take(
  { path, isNamed }: FoundFile,
  { source, documents, problem = '' }: ParsedFile,
  inputs: Inputs,
): void {
  if (!source || problem !== '') {
    if (isNamed) throw new InputError(problem);
    if (!source || looksLikeManifest(source.text))
      throw new InputError(`${problem}\n${path}: if it is no manifest, leave it out with --exclude`);
    inputs.passedOver.push({ place: path, reason: 'it cannot be parsed, and does not look like a manifest' });
    return;
  }
  const opened = documents.map((document) => {
    const reason = isNamed || document.value === null ? undefined : whyNotWhole(document.value, path);
    if (reason === undefined) return { document, manifests: manifestsOf(document) };
    inputs.passedOver.push({
      place: document.locate([]),
      reason,
      isSuspect: isNearlyAnObject(document.value),
    });
    return { document, manifests: [] };
  });
  if (isNamed || opened.some(({ manifests }) => manifests.length > 0))
    inputs.files.push({ source: path === '-' ? source : { ...source, name: path }, documents: opened });
}
