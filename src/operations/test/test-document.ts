import { dirname, isAbsolute, join } from 'node:path';
import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, type Path } from '../../base/paths.js';
import { printable, shorten } from '../../base/text.js';
import { manifestsOf, readObjects } from '../../kubernetes/manifests.js';
import type { Source, YamlDocument } from '../../yaml/documents.js';

/** Reads files, and the files in folders. */
export type ReadSources = (paths: readonly string[]) => Promise<Source[]>;

/** One RuleTest in its file. It reads what the test names, and collects problems with their file, line and key. */
export class TestDocument {
  readonly problems: string[] = [];

  constructor(
    readonly file: string,
    readonly yaml: YamlDocument,
    private readonly read: ReadSources,
  ) {}

  refuse(at: Path, problem: string): void {
    const key = at.length > 0 ? `${shorten(formatPath(at), 200)}: ` : '';
    this.problems.push(printable(`${this.yaml.locate(at)}: ${key}${problem}`));
  }

  /** The result of some work, or nothing once its `InputError` is among the problems of that key. */
  async attempt<Value>(at: Path, work: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const line of error.message.split('\n'))
        this.refuse(at, line.replace(`${this.yaml.locate(at)}: `, ''));
      return undefined;
    }
  }

  /** Where a path that the test names is, seen from the working folder. */
  pathOf(named: string): string {
    const path = isAbsolute(named) ? named : join(dirname(this.file), named);
    // Alone, it would be standard input.
    return path === '-' ? './-' : path;
  }

  sourcesAt(at: Path, named: string): Promise<Source[] | undefined> {
    return this.attempt(at, () => this.read([this.pathOf(named)]));
  }

  /** The objects that a key gives, inline or in a file, with Lists opened. */
  objectsAt(at: Path, given: string | JsonMap): Promise<JsonMap[] | undefined> {
    return this.attempt(at, async () => {
      if (typeof given === 'string') return readObjects(await this.read([this.pathOf(given)]));
      const locate = (path: Path): string => this.yaml.locate([...at, ...path]);
      return manifestsOf({ ...this.yaml, value: given, locate }).map(({ object }) => object);
    });
  }

  /** As `objectsAt`, for a key that must give exactly one. */
  async objectAt(at: Path, given: string | JsonMap): Promise<JsonMap | undefined> {
    const objects = await this.objectsAt(at, given);
    if (!objects || objects.length === 1) return objects?.[0];
    const holder = typeof given === 'string' ? this.pathOf(given) : 'the List';
    this.refuse(at, `${holder} holds ${objects.length || 'no'} objects, and a case takes exactly one`);
    return undefined;
  }
}
