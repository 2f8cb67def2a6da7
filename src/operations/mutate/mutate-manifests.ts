import type { Json, JsonMap } from '../../base/json.js';
import { applyEdits, type Edit } from '../../base/patch.js';
import { withoutInheritedType, isResourceList, type Manifest } from '../../kubernetes/manifests.js';
import { sameKind, groupVersionKindOf } from '../../kubernetes/objects.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import type { YamlDocument } from '../../yaml/documents.js';
import { rewriteDocument } from '../../yaml/edit.js';
import type { FileText } from './file-text.js';
import type { InputFile } from './inputs.js';
import { objectEvaluator, type EvaluateOptions } from './object-evaluator.js';
import { diagnosticsOf, type EvaluatedManifest, type Diagnostic } from './diagnostics.js';
import {
  resultsOf,
  withInternalAnnotationsOf,
  withoutInternalAnnotations,
  withResults,
  type FunctionResult,
} from './resource-list.js';
import { isSopsEncrypted, isLocalConfig, LOCAL_CONFIG_REASON } from './manifest-detection.js';

/** Options for `mutateManifests`, with its reporting callbacks. */
export interface MutateOptions extends EvaluateOptions {
  /** Called for each manifest in order. Only the resulting object is kept afterwards, so that memory stays small. */
  onEvaluated?: (manifest: EvaluatedManifest, diagnostics: Diagnostic[]) => void;
  /** Called with a warning when rewriting a file cannot preserve part of its text. */
  warn?: (message: string) => void;
  /** Adds `results` to a ResourceList, as a KRM function does. */
  addsResults?: boolean;
}

/** A file's text and objects after the rules have run. */
export interface MutatedFile {
  source: FileText;
  text: string;
  objects: JsonMap[];
  isDenied: boolean;
}

type Evaluator = (manifest: Manifest, document: YamlDocument) => Promise<EvaluatedManifest>;

/** Runs the rules over files of manifests, once for each object. A document that no rule changes keeps its text. */
export async function mutateManifests(
  files: readonly InputFile[],
  options: MutateOptions,
): Promise<MutatedFile[]> {
  // Evaluate Namespaces first, wherever they are in the input, since rules for other objects read the mutated
  // Namespace.
  const namespaces = new Map<Manifest, EvaluatedManifest>();
  const evaluateNamespace = manifestEvaluator(options, []);
  for (const { document, manifests } of files.flatMap(({ documents }) => documents)) {
    for (const manifest of manifests)
      if (sameKind(groupVersionKindOf(manifest.object), NAMESPACES))
        namespaces.set(manifest, await evaluateNamespace(manifest, document));
  }
  const inCluster = [...namespaces.values()].filter(({ skipped }) => !skipped);
  const evaluateOther = manifestEvaluator(
    options,
    inCluster.map(({ result }) => result.object),
  );
  const evaluate: Evaluator = async (manifest, document) =>
    namespaces.get(manifest) ?? evaluateOther(manifest, document);

  const mutated: MutatedFile[] = [];
  for (const file of files) mutated.push(await mutateFile(file, evaluate, options));
  return mutated;
}

function manifestEvaluator(options: EvaluateOptions, namespaces: readonly JsonMap[]): Evaluator {
  const evaluate = objectEvaluator(options, namespaces);
  return async ({ object, path }, document) => {
    const locate = (): string => document.locate(path);
    const skipped = whySkipped(object, document.value);
    if (skipped)
      return { object, locate, skipped, isUpdate: false, result: { object, patch: [], ruleResults: [] } };
    if (!isResourceList(document.value)) return { object, locate, ...(await evaluate(object)) };
    const { result, isUpdate } = await evaluate(withoutInternalAnnotations(object));
    return {
      object,
      locate,
      isUpdate,
      result: { ...result, object: withInternalAnnotationsOf(object, result.object) },
    };
  };
}

function whySkipped(object: JsonMap, root: Json): EvaluatedManifest['skipped'] {
  if (isSopsEncrypted(object) || isSopsEncrypted(root))
    return { reason: 'it is encrypted with SOPS, so it is left to the webhook', warns: true };
  return isResourceList(root) && isLocalConfig(object)
    ? { reason: LOCAL_CONFIG_REASON, warns: false }
    : undefined;
}

async function mutateFile(
  { source, documents }: InputFile,
  evaluate: Evaluator,
  options: MutateOptions,
): Promise<MutatedFile> {
  const file: MutatedFile = { source, text: '', objects: [], isDenied: false };
  for (const { document, manifests } of documents) {
    const shouldAddResults = options.addsResults === true && isResourceList(document.value);
    const edits: Edit[] = [];
    const results: FunctionResult[] = [];
    for (const manifest of manifests) {
      const evaluated = await evaluate(manifest, document);
      const { object, patch, denial } = evaluated.result;
      const diagnostics = diagnosticsOf(evaluated, options);
      options.onEvaluated?.(evaluated, diagnostics);
      if (shouldAddResults) results.push(...resultsOf(manifest.object, diagnostics));
      file.objects.push(object);
      if (denial) file.isDenied = true;
      if (patch.length > 0)
        edits.push({ path: manifest.path, value: withoutInheritedType(manifest, object, document.value) });
    }
    // After a denial the edits are dropped, since a KRM function that fails returns its items unchanged.
    const value = withResults(withEdits(document.value, file.isDenied ? [] : edits), results);
    file.text +=
      document.separator +
      (value === document.value ? document.text : rewriteDocument(document, value, options.warn));
  }
  return file;
}

/**
 * Applies edits to a document, wrapped under a key so that an edit can replace the root too. With no edits, it returns
 * the same `root` by identity.
 */
function withEdits(root: Json, edits: Edit[]): Json {
  const applied = applyEdits(
    { root },
    edits.map(({ path, value }) => ({ path: ['root', ...path], value })),
  );
  return 'object' in applied ? (applied.object.root ?? null) : root;
}
