import { basename } from 'node:path';
import { isMap, type Json } from '../../base/json.js';
import { parsePath, stringAt, valuesAt } from '../../base/paths.js';
import { typeOf } from '../../kubernetes/objects.js';
import { KUSTOMIZATION_FILE } from './folders.js';

/** What a file is to the document that names it. None of them is an object to apply. */
export type FileRole =
  'a patch' | 'a generator input' | 'a plugin configuration' | 'a setting' | 'a test input';

/** What one document says of other files and objects. */
export interface References {
  /** Paths relative to its folder. */
  files: { path: string; role: FileRole }[];
  /** `{kind, name}` of the objects that it picks. Each is a regular expression. */
  targets: Json[];
  /** Patches with no target, which pick an object by their own kind and name: paths, YAML text or objects. */
  untargeted: Json[];
  /** Files or YAML text that configure plugins, or list replacements, and so have references of their own. */
  nested: string[];
}

const at =
  (...paths: string[]) =>
  (value: Json): Json[] =>
    paths.flatMap((path) => valuesAt(value, parsePath(path)));

const PATCH_ENTRIES = at('patches[*]', 'patchesJson6902[*]', 'patchesStrategicMerge[*]', 'paths[*]');
const GENERATORS = at('configMapGenerator[*]', 'secretGenerator[*]');
const GENERATOR_INPUTS = at('files[*]', 'envs[*]', 'env');
const PLUGINS = at('transformers[*]', 'generators[*]', 'validators[*]');
const REPLACEMENT_FILES = at('replacements[*].path');
const SETTINGS = at(
  'configurations[*]',
  'crds[*]',
  'openapi.path',
  'helmCharts[*].valuesFile',
  'helmCharts[*].additionalValuesFiles[*]',
);
const SELECTED = at('source', 'targets[*].select', 'targets[*].reject[*]');
const TEST_INPUTS = at('objects[*]', 'cases[*].object', 'cases[*].old');

/** Whether a document is kustomize's own. It needs no apiVersion or kind in a file of the usual name. */
export function isKustomization(value: Json, file: string): boolean {
  if (stringAt(value, ['apiVersion']) === '') return KUSTOMIZATION_FILE.test(basename(file));
  return typeOf(value).group === 'kustomize.config.k8s.io';
}

/** Whether a document configures one of the plugins that kustomize has built in. */
export function isBuiltinPlugin(value: Json): boolean {
  return stringAt(value, ['apiVersion']) === 'builtin';
}

/** The references of a kustomization, kustomize's or Flux's, of a plugin's configuration, or of a RuleTest. */
export function referencesOf(value: Json, file: string): References | undefined {
  const { group, kind } = typeOf(value);
  if (isKustomization(value, file)) return ofKustomization(value, PATCH_ENTRIES(value), GENERATORS(value));
  if (isBuiltinPlugin(value)) {
    const patches = kind.startsWith('Patch') ? [value, ...PATCH_ENTRIES(value), ...at('patches')(value)] : [];
    return ofKustomization(value, patches, [value]);
  }
  if (group === 'kustomize.toolkit.fluxcd.io' && kind === 'Kustomization')
    return { ...ofKustomization(null, at('spec')(value).flatMap(PATCH_ENTRIES), []), files: [] };
  if (group === 'kube-usher.dev' && kind === 'RuleTest')
    return { files: filesAs('a test input', TEST_INPUTS(value)), targets: [], untargeted: [], nested: [] };
  return undefined;
}

/** The objects that a replacement, or a list of them, picks. */
export function replacementTargets(replacements: Json): Json[] {
  return [replacements].flat().flatMap(SELECTED);
}

function ofKustomization(value: Json, patches: Json[], generators: Json[]): References {
  const entries = patches.map((entry) => (isMap(entry) ? entry : { path: entry }));
  const paths = entries.map(({ path = null }) => path);
  // An entry of `files` may be KEY=PATH.
  const inputs = texts(generators.flatMap(GENERATOR_INPUTS)).map((text) => text.slice(text.indexOf('=') + 1));
  return {
    files: [
      ...filesAs('a patch', paths),
      ...filesAs('a generator input', inputs),
      ...filesAs('a plugin configuration', PLUGINS(value)),
      ...filesAs('a setting', [...SETTINGS(value), ...REPLACEMENT_FILES(value)]),
    ],
    targets: [
      ...entries.flatMap(at('target')),
      ...replacementTargets(at('replacements[*]')(value)),
      ...at('vars[*].objref')(value),
    ],
    untargeted: entries.filter(({ target }) => !target).map((entry) => entry.path ?? entry.patch ?? entry),
    nested: texts([...PLUGINS(value), ...REPLACEMENT_FILES(value)]),
  };
}

/** Whether an entry that may be a path or YAML is YAML. */
export function isInline(text: string): boolean {
  return /\n|: |^\s*[{[]/.test(text);
}

function filesAs(role: FileRole, values: Json[]): References['files'] {
  return texts(values)
    .filter((path) => !isInline(path))
    .map((path) => ({ path, role }));
}

function texts(values: Json[]): string[] {
  return values.filter((value) => typeof value === 'string');
}
