import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';

/** The full-text index omits the prefix that a word shares with the one before it, so the marker comes last. */
export const password = (number) =>
  `${createHash('md5').update(String(number)).digest('hex').slice(0, 10)}pw${number}x`;
export const passwordsIn = (file) =>
  new Set(
    readdirSync(dirname(file))
      .filter((name) => !/-(shm|lock)$/.test(name))
      .flatMap((name) => readFileSync(`${dirname(file)}/${name}`, 'latin1').match(/(?<=pw)\d+(?=x)/g) ?? [])
      .map(Number),
  );
export const pragma = (file, name) => new Database(file).prepare(`PRAGMA ${name}`).raw().get()[0];
