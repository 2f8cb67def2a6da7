import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.js';

/** Converts a file system error to a one-line `InputError` with the file's name and the system's error text. */
export function fileError(verb: 'read' | 'write', name: string, error: unknown): InputError {
  const [, cause = messageOf(error)] =
    getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return new InputError(`cannot ${verb} ${name}: ${cause}`);
}
