import { Document, visit, type ToStringOptions } from 'yaml';
import { stringifyJson } from '../base/json-text.js';
import { unicodeEscape } from '../base/text.js';

/** Text that kubectl or another reader may take for a number, a date, a time or a merge. */
const MISREADABLE = /^([-+.\d][\da-fotxz\s:._+-]*|<<|=)$/i;
/** kubectl reads these as line breaks or refuses them, and the library writes them as they are. */
const UNSAFE_CHARACTER = /[\u007f-\u009f\u2028\u2029\ufffe\uffff]/g;

/** For JSON, and for YAML that has these characters only between double quotes. */
function escapeUnsafe(text: string): string {
  return text.replace(UNSAFE_CHARACTER, unicodeEscape);
}

/** JSON for files and terminals. It means the same when it is read as YAML. */
export function toPortableJson(value: unknown, indent?: string | number): string {
  return escapeUnsafe(stringifyJson(value, indent));
}

/** YAML that every reader takes the same way. A plain scalar that came from a file stays as it was spelled. */
export function yamlText(tree: Document, layout?: ToStringOptions): string {
  visit(tree, {
    Scalar(_key, node) {
      if (typeof node.value !== 'string') return;
      const isNew = node.type === undefined;
      if (node.value.search(UNSAFE_CHARACTER) !== -1 || (isNew && MISREADABLE.test(node.value)))
        node.type = 'QUOTE_DOUBLE';
    },
  });
  return escapeUnsafe(tree.toString({ ...layout, lineWidth: 0 }));
}

/** The values as a stream of YAML documents, which kubectl reads back unchanged. */
export function toYaml(...documents: unknown[]): string {
  return documents
    .map((document) => yamlText(new Document(document, { compat: 'yaml-1.1', aliasDuplicateObjects: false })))
    .join('---\n');
}
