import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { InputError } from '../base/errors.js';
import { quote, didYouMean } from '../base/text.js';
import type { Source } from '../yaml/documents.js';

/** The rules files in `presets/`. */
export const PRESET_NAMES: readonly string[] = ['service-catalog', 'kyma', 'crossplane', 'cluster-api'];

/** One of the rules files that ship with kube-usher, for `loadRules`. */
export function preset(name: string): Source {
  if (!PRESET_NAMES.includes(name))
    throw new InputError(`there is no preset ${quote(name)}${didYouMean(name, PRESET_NAMES)}`);
  return { name: `presets/${name}.yaml`, text: readFileSync(presetFile(name), 'utf8') };
}

/** The absolute path of a preset's file. */
export function presetFile(name: string): string {
  return fileURLToPath(new URL(`../../presets/${name}.yaml`, import.meta.url));
}
