import { dirname, isAbsolute, join } from 'node:path';
import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, type Path } from '../../base/paths.js';
import { escapeControlChars, truncate } from '../../base/text.js';
import { manifestsOf, readObjects } from '../../kubernetes/manifests.js';
import type { Source, YamlDocument } from '../../yaml/documents.js';

/** Reads files, and the files in folders. */
export type ReadSources = (paths: readonly string[]) => Promise<Source[]>;

/**
 * One RuleTest document. It reads the files that the test names, and collects problems with their file, line and key.
 */
export class TestDocument {
  readonly problems: string[] = [];

  constructor(
    readonly file: string,
    readonly yaml: YamlDocument,
    private readonly read: ReadSources,
  ) {}

  refuse(at: Path, problem: string): void {
    const key = at.length > 0 ? `${truncate(formatPath(at), 200)}: ` : '';
    this.problems.push(escapeControlChars(`${this.yaml.locate(at)}: ${key}${problem}`));
  }

  /** Runs `work` and returns its result. On an `InputError`, it records a problem at `at` and returns `undefined`. */
  async catchInputError<Value>(at: Path, work: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const line of error.message.split('\n'))
        this.refuse(at, line.replace(`${this.yaml.locate(at)}: `, ''));
      return undefined;
    }
  }

  /** Resolves a path in the test against the test file's folder. */
  resolvePath(givenPath: string): string {
    const path = isAbsolute(givenPath) ? givenPath : join(dirname(this.file), givenPath);
    // A bare `-` would be read as standard input.
    return path === '-' ? './-' : path;
  }

  readSourcesAt(at: Path, givenPath: string): Promise<Source[] | undefined> {
    return this.catchInputError(at, () => this.read([this.resolvePath(givenPath)]));
  }

  /** Reads the objects at a key, inline or from a file, with Lists expanded. Returns `undefined` after a problem. */
  readObjectsAt(at: Path, given: string | JsonMap): Promise<JsonMap[] | undefined> {
    return this.catchInputError(at, async () => {
      if (typeof given === 'string') return readObjects(await this.read([this.resolvePath(given)]));
      const locate = (path: Path): string => this.yaml.locate([...at, ...path]);
      return manifestsOf({ ...this.yaml, value: given, locate }).map(({ object }) => object);
    });
  }

  /** Reads like `readObjectsAt`, but records a problem unless there is exactly one object. */
  async readObjectAt(at: Path, given: string | JsonMap): Promise<JsonMap | undefined> {
    const objects = await this.readObjectsAt(at, given);
    if (!objects || objects.length === 1) return objects?.[0];
    const holder = typeof given === 'string' ? this.resolvePath(given) : 'the List';
    this.refuse(at, `${holder} holds ${objects.length || 'no'} objects, and a case takes exactly one`);
    return undefined;
  }
}
