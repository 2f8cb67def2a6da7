import { isCollection, type SyntaxNode } from './syntax.js';

/**
 * Checks whether a node ends in a `|` or `>` block scalar that runs to the end of the text with no final line break.
 * Parsers disagree on such a block: kubectl ends its value with a newline, and kustomize does not. Once a line follows
 * the block, both read the newline.
 */
export function endsInUnterminatedBlock(node: SyntaxNode | undefined, text: string): boolean {
  if (node?.end !== text.length) return false;
  if (isCollection(node)) return endsInUnterminatedBlock(node.entries.at(-1)?.value, text);
  const isBlock = /[|>]/.test(text.charAt(node.start));
  // The value of a `|-` block never ends in a newline.
  return isBlock && node.type === 'scalar' && typeof node.value === 'string' && node.value.endsWith('\n');
}
