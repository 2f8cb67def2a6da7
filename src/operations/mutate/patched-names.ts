import type { Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';

/** The objects that kustomizations pick by name, which a rename would hide from them. */
export class PatchedNames {
  readonly #targets: {
    kind: RegExp | undefined;
    name: string;
    pattern: RegExp | undefined;
    place: string;
  }[] = [];
  readonly #prefixes = new Set<string>();
  readonly #suffixes = new Set<string>();

  /** Takes a `{kind, name}`, and the `file:line` of the kustomization that has it. */
  add(target: Json, place: string): void {
    const [kind, name] = [stringAt(target, ['kind']), stringAt(target, ['name'])];
    if (name !== '')
      this.#targets.push({ kind: anchored(kind || '.*'), name, pattern: anchored(name), place });
  }

  /** An overlay may know an object by the name that its base's `namePrefix` and `nameSuffix` gave it. */
  addAffixes(kustomization: Json): void {
    this.#prefixes.add(stringAt(kustomization, ['namePrefix'])).delete('');
    this.#suffixes.add(stringAt(kustomization, ['nameSuffix'])).delete('');
  }

  /** Why an object must keep its name: a target picks it now, and would not under the new name. */
  whyNameStays(kind: string, name: string, newName: string): string | undefined {
    const lost = this.#targets.find(
      (target) =>
        target.kind?.test(kind) &&
        (this.#isSpelling(target.name, name) || target.pattern?.test(name)) &&
        !target.pattern?.test(newName),
    );
    return lost && `the kustomization at ${lost.place} refers to it by name`;
  }

  #isSpelling(spelling: string, name: string): boolean {
    const start = spelling.indexOf(name);
    return (
      start !== -1 &&
      isMadeOf(spelling.slice(0, start), this.#prefixes) &&
      isMadeOf(spelling.slice(start + name.length), this.#suffixes)
    );
  }
}

function isMadeOf(text: string, parts: ReadonlySet<string>): boolean {
  const ends = new Set([0]);
  for (const end of ends)
    for (const part of parts) if (text.startsWith(part, end)) ends.add(end + part.length);
  return ends.has(text.length);
}

/** Nothing for text that is no regular expression, as a name from another system may be. */
function anchored(pattern: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${pattern})$`);
  } catch {
    return undefined;
  }
}
