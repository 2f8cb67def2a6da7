import { Document, visit } from 'yaml';
import type { Json } from '../base/json.js';
import { stringifyJson } from '../base/json-text.js';
import { unicodeEscape } from '../base/text.js';
import { resolvePlainScalar } from './scalars.js';

/** Text that kubectl or another reader may take for a number, a date, a time or a merge. */
const AMBIGUOUS_SCALAR = /^([-+.\d][\da-fotxz\s:._+-]*|<<|=)$/i;
/** The library writes these as they are, but kubectl misreads or refuses them, or a terminal acts on them. */
const UNSAFE_CHARACTER = /[\u007f-\u009f\u2028\u2029\ufffe\uffff\p{Bidi_Control}]/gu;

/** For JSON, and for YAML that has these characters only between double quotes. */
function escapeUnsafe(text: string): string {
  return text.replace(UNSAFE_CHARACTER, unicodeEscape);
}

/** JSON for files and terminals. It means the same when it is read as YAML. */
export function toPortableJson(value: unknown, indent?: string | number): string {
  return escapeUnsafe(stringifyJson(value, indent));
}

/** Words with nothing in them that YAML could take for syntax. */
const PLAIN = {
  block: /^(?!---)(?:[\p{L}\p{N}_/.$(]|-(?=\S))(?:[\p{L}\p{N}_/.$()@+=,*~?&%-]|:(?=[^\s])| (?=[^\s]))*$/u,
  flow: /^(?!---)(?:[\p{L}\p{N}_/.$(]|-(?=\S))(?:[\p{L}\p{N}_/.$()@+=*~&%-]| (?=[^\s]))*$/u,
};

/** A scalar on one line, which every reader takes the same way. */
export function scalarYaml(value: Json, style: 'block' | 'flow'): string {
  if (typeof value !== 'string') return toPortableJson(value);
  const isPlain =
    value.length < 1000 &&
    PLAIN[style].test(value) &&
    !AMBIGUOUS_SCALAR.test(value) &&
    resolvePlainScalar(value) === value;
  return isPlain ? value : toPortableJson(value);
}

/** The values as a stream of YAML documents, which kubectl reads back unchanged. */
export function toYaml(...documents: unknown[]): string {
  return documents.map(documentText).join('---\n');
}

function documentText(value: unknown): string {
  const tree = new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(tree, {
    Scalar(_key, node) {
      if (typeof node.value !== 'string') return;
      if (node.value.search(UNSAFE_CHARACTER) !== -1 || AMBIGUOUS_SCALAR.test(node.value))
        node.type = 'QUOTE_DOUBLE';
    },
  });
  return escapeUnsafe(tree.toString({ lineWidth: 0 }));
}
