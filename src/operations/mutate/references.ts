import { basename } from 'node:path';
import { isMap, type Json } from '../../base/json.js';
import { parsePath, stringAt, valuesAt } from '../../base/paths.js';
import { groupVersionKindOf } from '../../kubernetes/objects.js';
import { KUSTOMIZATION_FILE } from './folders.js';

// Finds what kustomizations and RuleTests (the files of `kube-usher test`) refer to. `kube-usher mutate` uses this to
// skip files that are not manifests, such as patches, and to avoid renaming an object that kustomize selects by name.

/**
 * The role of a file in the document that refers to it, worded for messages. A file with any of these roles is not a
 * manifest to apply. 'a setting' is any other input to kustomize, such as Helm values or a list of replacements.
 */
export type FileRole =
  'a patch' | 'a generator input' | 'a plugin configuration' | 'a setting' | 'a test input';

/** The files and objects that one document refers to. */
export interface References {
  /** The referenced files, with paths relative to the document's folder. */
  files: { path: string; role: FileRole }[];
  /** The `{kind, name}` of each object that the document selects. Both values are regular expressions. */
  targets: Json[];
  /**
   * Patches with no `target`, which select an object by their own kind and name. Each is a path, YAML text or object.
   */
  untargetedPatches: Json[];
  /** Files or YAML text that configure plugins, or list replacements, and so have references of their own. */
  nested: string[];
}

const valuesGetter =
  (...paths: string[]) =>
  (value: Json): Json[] =>
    paths.flatMap((path) => valuesAt(value, parsePath(path)));

const patchEntriesOf = valuesGetter(
  'patches[*]',
  'patchesJson6902[*]',
  'patchesStrategicMerge[*]',
  'paths[*]',
);
const generatorsOf = valuesGetter('configMapGenerator[*]', 'secretGenerator[*]');
const generatorInputsOf = valuesGetter('files[*]', 'envs[*]', 'env');
const pluginsOf = valuesGetter('transformers[*]', 'generators[*]', 'validators[*]');
const replacementFilesOf = valuesGetter('replacements[*].path');
const settingFilesOf = valuesGetter(
  'configurations[*]',
  'crds[*]',
  'openapi.path',
  'helmCharts[*].valuesFile',
  'helmCharts[*].additionalValuesFiles[*]',
);
const replacementSelectorsOf = valuesGetter('source', 'targets[*].select', 'targets[*].reject[*]');
const testInputsOf = valuesGetter('objects[*]', 'cases[*].object', 'cases[*].old');

/** Checks whether a document is a kustomization. In a file with a standard name, it needs no apiVersion or kind. */
export function isKustomization(value: Json, file: string): boolean {
  if (stringAt(value, ['apiVersion']) === '') return KUSTOMIZATION_FILE.test(basename(file));
  return groupVersionKindOf(value).group === 'kustomize.config.k8s.io';
}

/** Checks whether a document configures one of kustomize's built-in plugins. */
export function isBuiltinPlugin(value: Json): boolean {
  return stringAt(value, ['apiVersion']) === 'builtin';
}

/**
 * Returns the references of a kustomization (kustomize's or Flux's), a built-in plugin's configuration or a RuleTest.
 * Returns `undefined` for any other document.
 */
export function referencesOf(value: Json, file: string): References | undefined {
  const { group, kind } = groupVersionKindOf(value);
  if (isKustomization(value, file))
    return kustomizationReferences(value, patchEntriesOf(value), generatorsOf(value));
  if (isBuiltinPlugin(value)) {
    const patches = kind.startsWith('Patch')
      ? [value, ...patchEntriesOf(value), ...valuesGetter('patches')(value)]
      : [];
    return kustomizationReferences(value, patches, [value]);
  }
  if (group === 'kustomize.toolkit.fluxcd.io' && kind === 'Kustomization')
    return {
      ...kustomizationReferences(null, valuesGetter('spec')(value).flatMap(patchEntriesOf), []),
      files: [],
    };
  if (group === 'kube-usher.dev' && kind === 'RuleTest')
    return {
      files: filesWithRole('a test input', testInputsOf(value)),
      targets: [],
      untargetedPatches: [],
      nested: [],
    };
  return undefined;
}

/** Returns the source and target selectors of a kustomize replacement, or of a list of them. */
export function replacementTargets(replacements: Json): Json[] {
  return [replacements].flat().flatMap(replacementSelectorsOf);
}

/**
 * Returns the references of a kustomization or a built-in plugin's configuration. The caller passes the patch entries
 * and generators, because each kind of document keeps them in a different place.
 */
function kustomizationReferences(value: Json, patches: Json[], generators: Json[]): References {
  const entries = patches.map((entry) => (isMap(entry) ? entry : { path: entry }));
  const paths = entries.map(({ path = null }) => path);
  // An entry of `files` may be KEY=PATH.
  const inputs = stringsIn(generators.flatMap(generatorInputsOf)).map((text) =>
    text.slice(text.indexOf('=') + 1),
  );
  return {
    files: [
      ...filesWithRole('a patch', paths),
      ...filesWithRole('a generator input', inputs),
      ...filesWithRole('a plugin configuration', pluginsOf(value)),
      ...filesWithRole('a setting', [...settingFilesOf(value), ...replacementFilesOf(value)]),
    ],
    targets: [
      ...entries.flatMap(valuesGetter('target')),
      ...replacementTargets(valuesGetter('replacements[*]')(value)),
      ...valuesGetter('vars[*].objref')(value),
    ],
    untargetedPatches: entries
      .filter(({ target }) => !target)
      .map((entry) => entry.path ?? entry.patch ?? entry),
    nested: stringsIn([...pluginsOf(value), ...replacementFilesOf(value)]),
  };
}

/** Checks whether a kustomization entry is inline YAML rather than a path. */
export function isInlineYaml(text: string): boolean {
  return /\n|: |^\s*[{[]/.test(text);
}

function filesWithRole(role: FileRole, values: Json[]): References['files'] {
  return stringsIn(values)
    .filter((path) => !isInlineYaml(path))
    .map((path) => ({ path, role }));
}

function stringsIn(values: Json[]): string[] {
  return values.filter((value) => typeof value === 'string');
}
