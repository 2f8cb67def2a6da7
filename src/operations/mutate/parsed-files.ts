import { InputError } from '../../base/errors.js';
import { readManifestDocuments, type YamlDocument } from '../../yaml/documents.js';
import type { FileText } from './file-text.js';
import { realPath } from './folders.js';

/** Reads a file, or standard input for `-`, or throws an InputError. */
export type ReadFile = (path: string) => Promise<FileText>;

/** A file's YAML documents, or the problem that prevented reading or parsing it. */
export interface ParsedFile {
  /** Absent if the file could not be read. */
  source?: FileText;
  documents: YamlDocument[];
  problem?: string;
}

/** Parses a file's YAML documents. A syntax error is returned as `problem`, and not thrown. */
export function parseFile(source: FileText): ParsedFile {
  try {
    return { source, documents: readManifestDocuments(source) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { source, documents: [], problem: error.message };
  }
}

/** Returns a function that reads and parses each file once. Messages name a file by the first path used for it. */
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
