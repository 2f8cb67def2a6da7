import { InputError } from '../../base/errors.js';
import { isMap, type Json, type JsonMap } from '../../base/json.js';
import { applyEdits, type Edit } from '../../base/patch.js';
import { listAt, mapAt, stringAt, valueAt } from '../../base/paths.js';
import { loadRules, type LoadOptions } from '../../engine/load-rules.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { isResourceList } from '../../kubernetes/manifests.js';
import { ANNOTATIONS, nameOf, namespaceOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import { toYaml } from '../../yaml/output.js';
import type { InputFile } from './inputs.js';
import type { Diagnostic } from './diagnostics.js';

// Handles a ResourceList as the KRM functions specification requires, so that `mutate` can run under kustomize or kpt.

/** An entry of a ResourceList's `results`. */
export type FunctionResult = JsonMap;

/** The annotations by which kustomize and kpt keep track of items. They never reach a cluster. */
const INTERNAL_ANNOTATION =
  /^(internal\.config\.kubernetes\.io\/|config\.kubernetes\.io\/(path|index)$|config\.k8s\.io\/id$|kustomize\.config\.k8s\.io\/id$)/;

/** Returns the input's ResourceList if it is the only document, and otherwise `undefined`. */
export function soleResourceList(files: readonly InputFile[]): Json | undefined {
  const values = files.flatMap(({ documents }) => documents.map(({ document }) => document.value));
  const [first = null, ...others] = values.filter((value) => value !== null);
  return others.length === 0 && isResourceList(first) ? first : undefined;
}

/**
 * Loads the rules in a ResourceList's `functionConfig`, or returns `undefined` if that is not a RuleSet. Throws if
 * `--rules` or `--preset` is given as well.
 */
export function loadFunctionConfigRules(
  list: Json | undefined,
  options: LoadOptions & { rules?: string[]; preset?: string[] },
): RuleSet | undefined {
  const config = valueAt(list, ['functionConfig']);
  if (groupVersionKindOf(config).kind !== 'RuleSet') return undefined;
  if (options.rules || options.preset)
    throw new InputError(
      `the functionConfig is a RuleSet, so ${options.rules ? '--rules' : '--preset'} cannot be given too`,
    );
  return loadRules([{ name: 'functionConfig', text: toYaml(config) }], options);
}

/** Removes kustomize's and kpt's tracking annotations, so that the rules see the item as a cluster would. */
export function withoutInternalAnnotations(item: JsonMap): JsonMap {
  const internal = internalAnnotationEdits(item);
  const isAll = internal.length > 0 && internal.length === Object.keys(mapAt(item, ANNOTATIONS)).length;
  return withEdits(item, isAll ? [{ path: ANNOTATIONS }] : internal.map(({ path }) => ({ path })));
}

/** Copies the tracking annotations of the original item back onto the rules' result. */
export function withInternalAnnotationsOf(item: JsonMap, result: JsonMap): JsonMap {
  return withEdits(result, internalAnnotationEdits(item));
}

/** Converts an item's diagnostics to entries of `results`, which name the item and its file. */
export function resultsOf(item: JsonMap, diagnostics: readonly Diagnostic[]): FunctionResult[] {
  const annotation = (name: string): string =>
    stringAt(item, [...ANNOTATIONS, `internal.config.kubernetes.io/${name}`]) ||
    stringAt(item, [...ANNOTATIONS, `config.kubernetes.io/${name}`]);
  const [path, namespace] = [annotation('path'), namespaceOf(item)];
  return diagnostics.map(({ severity, message }) => ({
    message,
    severity,
    resourceRef: {
      apiVersion: stringAt(item, ['apiVersion']),
      kind: groupVersionKindOf(item).kind,
      name: nameOf(item),
      ...(namespace !== '' && { namespace }),
    },
    ...(path !== '' && { file: { path, index: Number.parseInt(annotation('index')) || 0 } }),
  }));
}

/**
 * Appends results to those that a ResourceList already has. With none to add, it returns the same `list` by identity.
 */
export function withResults(list: Json, results: readonly FunctionResult[]): Json {
  return results.length > 0 && isMap(list)
    ? { ...list, results: [...listAt(list, ['results']), ...results] }
    : list;
}

function internalAnnotationEdits(item: JsonMap): Edit[] {
  return Object.entries(mapAt(item, ANNOTATIONS))
    .filter(([key]) => INTERNAL_ANNOTATION.test(key))
    .map(([key, value]) => ({ path: [...ANNOTATIONS, key], value }));
}

function withEdits(object: JsonMap, edits: readonly Edit[]): JsonMap {
  const applied = applyEdits(object, edits);
  return 'object' in applied ? applied.object : object;
}
