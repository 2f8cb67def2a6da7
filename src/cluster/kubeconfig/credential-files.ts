import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, messageOf } from '../../base/errors.js';
import { textAt, type KubeconfigEntry } from './files.js';

/** Gives a token or PEM text as it is now. */
export type TextReader = () => string;

/**
 * The file that a field names, read on each use so that it can rotate. While it is missing or empty, the
 * last text that it had serves. It throws at once if there is none.
 */
export function fileReaderFor(
  { fields, folder }: KubeconfigEntry,
  key: string,
  fallback?: string,
): TextReader | undefined {
  const path = textAt(fields, key);
  if (path === undefined) return undefined;
  const file = resolve(folder, path);
  let last = fallback;
  const read = (): string => {
    try {
      const text = readFileSync(file, 'utf8');
      if (text.trim() !== '') last = text;
    } catch (error) {
      if (last === undefined) throw new InputError(`cannot read the ${key}: ${messageOf(error)}`);
    }
    if (last === undefined) throw new InputError(`the ${key} ${file} is empty`);
    return last;
  };
  read();
  return read;
}

/** The PEM text that an entry gives as the file `key`, or in base64 as `key-data`. */
export function pemReaderFor(entry: KubeconfigEntry, key: string): TextReader | undefined {
  const file = fileReaderFor(entry, key);
  const data = textAt(entry.fields, `${key}-data`);
  if (file || data === undefined) return file;
  const pem = Buffer.from(data, 'base64').toString();
  if (!pem.includes('-----BEGIN ')) throw new InputError(`the kubeconfig's ${key}-data is not PEM in base64`);
  return () => pem;
}
