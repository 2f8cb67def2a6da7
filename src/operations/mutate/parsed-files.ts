import { InputError } from '../../base/errors.js';
import { readManifestDocuments, type YamlDocument } from '../../yaml/documents.js';
import type { FileText } from './file-text.js';
import { realPath } from './folders.js';

/** Reads a file, or standard input for `-`, or throws an InputError. */
export type ReadFile = (path: string) => Promise<FileText>;

/** A file's documents, or the problem that left it without any. */
export interface ParsedFile {
  /** Absent if it could not be read. */
  source?: FileText;
  documents: YamlDocument[];
  problem?: string;
}

/** The documents of a text. Bad YAML is given as its `problem`, and not thrown. */
export function parseFile(source: FileText): ParsedFile {
  try {
    return { source, documents: readManifestDocuments(source) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { source, documents: [], problem: error.message };
  }
}

/** Reads and parses each file once, under the first path by which it is asked for. */
export function cachingFileParser(read: ReadFile): (path: string) => Promise<ParsedFile> {
  const parsed = new Map<string, Promise<ParsedFile>>();
  return (path) => {
    const key = path === '-' ? path : realPath(path);
    const file =
      parsed.get(key) ??
      read(path).then(parseFile, (error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        return { documents: [], problem: error.message };
      });
    parsed.set(key, file);
    return file;
  };
}
