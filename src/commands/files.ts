import { createReadStream, readFileSync, statSync } from 'node:fs';
import { InputError } from '../base/errors.js';
import { fileError } from '../base/file-error.js';
import { DATA_FILES, collectFiles, type FileFilter } from '../base/collect-files.js';
import { decodeText } from '../base/text.js';
import { readCertificates, toPemBundle } from '../certificates/pem.js';
import type { FileText } from '../operations/mutate/file-text.js';
import type { Source } from '../yaml/documents.js';
import { printNote } from './output.js';

/** Parsed YAML takes about a hundred times its size in memory. */
const MAX_FILE_BYTES = 16 * 2 ** 20;
/** Kustomize's own files need no apiVersion or kind. */
const MANIFESTS: FileFilter = { ...DATA_FILES, exclude: /^kustomization\.ya?ml$/ };

/** Reads a file, or standard input for `-`. */
export async function readSource(file: string, maxBytes = MAX_FILE_BYTES): Promise<FileText> {
  const name = file === '-' ? 'stdin' : file;
  try {
    if (file === '-' && process.stdin.readableEnded) throw new InputError('"-" is given twice');
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of chunksOf(file, maxBytes)) {
      if ((size += chunk.length) > maxBytes) throw new InputError(`larger than ${maxBytes / 2 ** 20} MiB`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return { name, text: decodeText(bytes), hasByteOrderMark: bytes.toString('utf8', 0, 3) === '\uFEFF' };
  } catch (error) {
    throw fileError('read', name, error);
  }
}

/** A stream costs many times more than reading a small file, so it is kept for what may have no end. */
function chunksOf(file: string, maxBytes: number): AsyncIterable<Buffer> | Buffer[] {
  if (file === '-') return process.stdin;
  const stats = statSync(file);
  return stats.isFile() && stats.size <= maxBytes ? [readFileSync(file)] : createReadStream(file);
}

/** Reads files, and the manifests in and below folders, in name order and each once. */
export async function readSources(paths: readonly string[] = []): Promise<Source[]> {
  const sources: Source[] = [];
  for (const file of collectFiles(paths, MANIFESTS, (message) => printNote(`warning: ${message}`)))
    sources.push(await readSource(file));
  return sources;
}

/** The certificates in a PEM file. */
export async function readCaFile(file: string): Promise<string> {
  const { name, text } = await readSource(file);
  // Only the certificates: the file may hold a key too.
  return toPemBundle(readCertificates(text, name));
}
