import type { Source } from '../../yaml/documents.js';

/** A file's text, and what decoding took from it. */
export interface FileText extends Source {
  hasByteOrderMark?: boolean;
}

/** A new text for a file, which starts as the file did. */
export function withByteOrderMark({ hasByteOrderMark }: FileText, text: string): string {
  return hasByteOrderMark ? `\uFEFF${text}` : text;
}
