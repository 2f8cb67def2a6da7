import { readFileSync } from 'node:fs';
import { InputError } from '../base/errors.js';
import { quote, suggest } from '../base/text.js';
import type { Source } from '../yaml/documents.js';

export const PRESET_NAMES: readonly string[] = ['service-catalog', 'kyma', 'crossplane', 'cluster-api'];

/** One of the rules files that ship with kube-usher, for `loadRules`. */
export function preset(name: string): Source {
  if (!PRESET_NAMES.includes(name))
    throw new InputError(`there is no preset ${quote(name)}${suggest(name, PRESET_NAMES)}`);
  const file = `presets/${name}.yaml`;
  return { name: file, text: readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8') };
}
