import { isMap, type Json } from '../../base/json.js';
import { stringAt, valueAt } from '../../base/paths.js';
import { whyNotAnObject } from '../../kubernetes/manifests.js';
import { ANNOTATIONS, nameOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import { isBuiltinPlugin, isKustomization } from './references.js';

/** Says why a document found in a folder is not a manifest to apply, or returns `undefined` if it is one. */
export function whyNotAManifest(value: Json, file: string): string | undefined {
  if (isKustomization(value, file) || isBuiltinPlugin(value)) return "kustomize's own configuration";
  const problem = whyNotAnObject(value);
  if (problem !== undefined) return problem;
  const { group, kind } = groupVersionKindOf(value);
  if (group === 'kube-usher.dev' && (kind === 'RuleSet' || kind === 'RuleTest')) return `a ${kind}`;
  if (isLocalConfig(value)) return LOCAL_CONFIG_REASON;
  if (kind.endsWith('List') && Array.isArray(valueAt(value, ['items']))) return undefined;
  const hasName = valueAt(value, ['metadata', 'name']) !== undefined;
  return hasName || stringAt(value, ['metadata', 'generateName']) !== ''
    ? undefined
    : 'it has no metadata.name';
}

/** The reason reported for skipping a local-config object. */
export const LOCAL_CONFIG_REASON = 'it is marked as local-config, so it is not for a cluster';

/** Checks for the `local-config` annotation, with which kustomize and kpt keep an object out of the cluster. */
export function isLocalConfig(value: Json): boolean {
  const mark = valueAt(value, [...ANNOTATIONS, 'config.kubernetes.io/local-config']) ?? false;
  return mark !== false && mark !== 'false';
}

/** Checks whether a document has a name but only one of apiVersion and kind, and so was probably meant as an object. */
export function isNearlyAnObject(value: Json): boolean {
  const [apiVersion, kind] = [stringAt(value, ['apiVersion']), stringAt(value, ['kind'])];
  return nameOf(value) !== '' && (apiVersion === '') !== (kind === '') && kind !== 'Kustomization';
}

/** Checks whether text that cannot be parsed was probably meant as a manifest. */
export function looksLikeManifest(text: string): boolean {
  const hasKey = (key: string): boolean =>
    new RegExp(/^\s*\{/.test(text) ? `[\\s{,"']${key}["']?\\s?:` : `^ {0,4}["']?${key}["']? ?:`, 'm').test(
      text,
    );
  return ['apiVersion', 'kind', 'metadata'].filter(hasKey).length >= 2;
}

/** Checks whether SOPS encrypted a document. Its MAC covers the plaintext values too, so any edit invalidates it. */
export function isSopsEncrypted(value: Json): boolean {
  const sops = valueAt(value, ['sops']);
  return isMap(sops) && (sops.mac !== undefined || sops.lastmodified !== undefined);
}
