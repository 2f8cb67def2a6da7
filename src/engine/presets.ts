import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { InputError } from '../base/errors.js';
import { quote, didYouMean } from '../base/text.js';
import type { Source } from '../yaml/documents.js';

/** The presets that commands use when they are given no rules. They match only custom kinds, and so harm no cluster. */
export const DEFAULT_PRESETS: readonly string[] = ['service-catalog', 'kyma', 'crossplane', 'cluster-api'];

/** The names of the rules files in `presets/`. */
export const PRESET_NAMES: readonly string[] = [...DEFAULT_PRESETS, 'pod-security', 'best-practices'];

/** Reads a rules file that ships with kube-usher, for `loadRules`. Throws an `InputError` for an unknown name. */
export function preset(name: string): Source {
  if (!PRESET_NAMES.includes(name))
    throw new InputError(`there is no preset ${quote(name)}${didYouMean(name, PRESET_NAMES)}`);
  return { name: `presets/${name}.yaml`, text: readFileSync(presetFile(name), 'utf8') };
}

/** Returns the absolute path of a preset's file. */
export function presetFile(name: string): string {
  return fileURLToPath(new URL(`../../presets/${name}.yaml`, import.meta.url));
}
