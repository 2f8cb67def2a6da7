import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.js';

/** One line that names the file, and the cause in the system's words. */
export function fileError(verb: 'read' | 'write', name: string, error: unknown): InputError {
  const [, cause = messageOf(error)] =
    getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return new InputError(`cannot ${verb} ${name}: ${cause}`);
}
