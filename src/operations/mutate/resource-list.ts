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

// What the KRM functions specification asks of a function that is given a ResourceList.

/** An entry of a ResourceList's `results`. */
export type FunctionResult = JsonMap;

/** The annotations by which kustomize and kpt keep track of items. They never reach a cluster. */
const INTERNAL_ANNOTATION =
  /^(internal\.config\.kubernetes\.io\/|config\.kubernetes\.io\/(path|index)$|config\.k8s\.io\/id$|kustomize\.config\.k8s\.io\/id$)/;

/** The ResourceList, if that is all the input. */
export function soleResourceList(files: readonly InputFile[]): Json | undefined {
  const values = files.flatMap(({ documents }) => documents.map(({ document }) => document.value));
  const [first = null, ...others] = values.filter((value) => value !== null);
  return others.length === 0 && isResourceList(first) ? first : undefined;
}

/** The rules of a `functionConfig` of kind RuleSet, if there is one. It has to be their only source. */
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

/** An item as a cluster would get it, for the rules to judge. */
export function withoutInternalAnnotations(item: JsonMap): JsonMap {
  const internal = internalAnnotationEdits(item);
  const isAll = internal.length > 0 && internal.length === Object.keys(mapAt(item, ANNOTATIONS)).length;
  return withEdits(item, isAll ? [{ path: ANNOTATIONS }] : internal.map(({ path }) => ({ path })));
}

/** The rules' result with the item's bookkeeping back in it. */
export function withInternalAnnotationsOf(item: JsonMap, result: JsonMap): JsonMap {
  return withEdits(result, internalAnnotationEdits(item));
}

/** An item's remarks as results, which name the item and its file. */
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

/** The list with these results after any that it came with. With none it is the same value. */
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
