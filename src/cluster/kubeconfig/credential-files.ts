import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, messageOf } from '../../base/errors.js';
import { textAt, type KubeconfigEntry } from './files.js';

/** Returns the current value of a token or PEM text. */
export type TextReader = () => string;

/**
 * Returns a reader for the file that the field `key` names, or `undefined` if the field is unset. The file is read on
 * each use so that it can rotate. While it is unreadable or empty, its last content or else `fallback` is used. Throws
 * immediately if there is neither.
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

/**
 * Returns a reader for PEM text from the file `key` or the base64 field `key-data`, or `undefined` if neither is set.
 */
export function pemReaderFor(entry: KubeconfigEntry, key: string): TextReader | undefined {
  const file = fileReaderFor(entry, key);
  const data = textAt(entry.fields, `${key}-data`);
  if (file || data === undefined) return file;
  const pem = Buffer.from(data, 'base64').toString();
  if (!pem.includes('-----BEGIN ')) throw new InputError(`the kubeconfig's ${key}-data is not PEM in base64`);
  return () => pem;
}
