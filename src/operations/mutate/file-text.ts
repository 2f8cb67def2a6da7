import type { Source } from '../../yaml/documents.js';

/** A file's decoded text, and whether decoding removed a UTF-8 byte order mark. */
export interface FileText extends Source {
  hasByteOrderMark?: boolean;
}

/** Prepends a byte order mark to a file's new text, if the original file had one. */
export function withByteOrderMark({ hasByteOrderMark }: FileText, text: string): string {
  return hasByteOrderMark ? `\uFEFF${text}` : text;
}
