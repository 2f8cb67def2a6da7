import type { Json, JsonMap } from '../../base/json.js';
import { applyEdits, type Edit } from '../../base/patch.js';
import { inPlaceOf, isResourceList, type Manifest } from '../../kubernetes/manifests.js';
import { sameKind, typeOf } from '../../kubernetes/objects.js';
import { NAMESPACES } from '../../rules/namespace.js';
import type { YamlDocument } from '../../yaml/documents.js';
import { rewriteDocument } from '../../yaml/edit.js';
import type { FileText } from './file-text.js';
import type { InputFile } from './inputs.js';
import { objectJudge, type JudgeOptions } from './judge.js';
import { remarksOn, type Judged, type Remark } from './remarks.js';
import {
  resultsOf,
  withBookkeepingOf,
  withoutBookkeeping,
  withResults,
  type FunctionResult,
} from './resource-list.js';
import { isEncrypted, isLocalConfig, LOCAL_CONFIG } from './whole-objects.js';

/** How to judge manifests, and whom to tell. */
export interface MutateOptions extends JudgeOptions {
  /** Is told of each manifest in turn. Nothing of it is kept but its object, so that memory stays small. */
  onJudged?: (manifest: Judged, remarks: Remark[]) => void;
  /** Is told what rewriting a file's text could not keep. */
  warn?: (message: string) => void;
  /** Adds `results` to a ResourceList, as a KRM function does. */
  addsResults?: boolean;
}

/** A file after the rules. */
export interface MutatedFile {
  source: FileText;
  text: string;
  objects: JsonMap[];
  isDenied: boolean;
}

type Judge = (manifest: Manifest, document: YamlDocument) => Promise<Judged>;

/** Runs the rules over files of manifests, once for each object. A document that no rule changes keeps its text. */
export async function mutateManifests(
  files: readonly InputFile[],
  options: MutateOptions,
): Promise<MutatedFile[]> {
  // Other objects are judged by their Namespace as the rules leave it, wherever in the input it stands.
  const namespaces = new Map<Manifest, Judged>();
  const judgeNamespace = manifestJudge(options, []);
  for (const { document, manifests } of files.flatMap(({ documents }) => documents)) {
    for (const manifest of manifests)
      if (sameKind(typeOf(manifest.object), NAMESPACES))
        namespaces.set(manifest, await judgeNamespace(manifest, document));
  }
  const inCluster = [...namespaces.values()].filter(({ leftAlone }) => !leftAlone);
  const judgeOther = manifestJudge(
    options,
    inCluster.map(({ result }) => result.object),
  );
  const judge: Judge = async (manifest, document) =>
    namespaces.get(manifest) ?? judgeOther(manifest, document);

  const mutated: MutatedFile[] = [];
  for (const file of files) mutated.push(await mutateFile(file, judge, options));
  return mutated;
}

function manifestJudge(options: JudgeOptions, namespaces: readonly JsonMap[]): Judge {
  const judge = objectJudge(options, namespaces);
  return async ({ object, path }, document) => {
    const locate = (): string => document.locate(path);
    const leftAlone = whyLeftAlone(object, document.value);
    if (leftAlone)
      return { object, locate, leftAlone, isUpdate: false, result: { object, patch: [], steps: [] } };
    if (!isResourceList(document.value)) return { object, locate, ...(await judge(object)) };
    const { result, isUpdate } = await judge(withoutBookkeeping(object));
    return {
      object,
      locate,
      isUpdate,
      result: { ...result, object: withBookkeepingOf(object, result.object) },
    };
  };
}

function whyLeftAlone(object: JsonMap, root: Json): Judged['leftAlone'] {
  if (isEncrypted(object) || isEncrypted(root))
    return { reason: 'it is encrypted with SOPS, so it is left to the webhook', warns: true };
  return isResourceList(root) && isLocalConfig(object) ? { reason: LOCAL_CONFIG, warns: false } : undefined;
}

async function mutateFile(
  { source, documents }: InputFile,
  judge: Judge,
  options: MutateOptions,
): Promise<MutatedFile> {
  const file: MutatedFile = { source, text: '', objects: [], isDenied: false };
  for (const { document, manifests } of documents) {
    const isAnswered = options.addsResults === true && isResourceList(document.value);
    const edits: Edit[] = [];
    const results: FunctionResult[] = [];
    for (const manifest of manifests) {
      const judged = await judge(manifest, document);
      const { object, patch, denial } = judged.result;
      const remarks = remarksOn(judged, options);
      options.onJudged?.(judged, remarks);
      if (isAnswered) results.push(...resultsOf(manifest.object, remarks));
      file.objects.push(object);
      if (denial) file.isDenied = true;
      if (patch.length > 0)
        edits.push({ path: manifest.path, value: inPlaceOf(manifest, object, document.value) });
    }
    // A function that fails hands its items back as they came.
    const value = withResults(withEdits(document.value, file.isDenied ? [] : edits), results);
    file.text +=
      document.separator +
      (value === document.value ? document.text : rewriteDocument(document, value, options.warn));
  }
  return file;
}

/** Under a key, so that an edit can replace the root too. With no edits it is the same value. */
function withEdits(root: Json, edits: Edit[]): Json {
  const applied = applyEdits(
    { root },
    edits.map(({ path, value }) => ({ path: ['root', ...path], value })),
  );
  return 'object' in applied ? (applied.object.root ?? null) : root;
}
