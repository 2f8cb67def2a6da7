import type { Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';

/** The objects that kustomizations pick by name, which a rename would hide from them. */
export class KustomizeTargets {
  readonly #targets: {
    kind: RegExp | undefined;
    name: string;
    pattern: RegExp | undefined;
    location: string;
  }[] = [];
  readonly #prefixes = new Set<string>();
  readonly #suffixes = new Set<string>();

  /** Takes a `{kind, name}`, and the `file:line` of the kustomization that has it. */
  add(target: Json, location: string): void {
    const [kind, name] = [stringAt(target, ['kind']), stringAt(target, ['name'])];
    if (name !== '')
      this.#targets.push({
        kind: anchoredRegExp(kind || '.*'),
        name,
        pattern: anchoredRegExp(name),
        location,
      });
  }

  /** An overlay may know an object by the name that its base's `namePrefix` and `nameSuffix` gave it. */
  addAffixes(kustomization: Json): void {
    this.#prefixes.add(stringAt(kustomization, ['namePrefix'])).delete('');
    this.#suffixes.add(stringAt(kustomization, ['nameSuffix'])).delete('');
  }

  /** Why an object must keep its name: a target picks it now, and would not under the new name. */
  whyNameStays(kind: string, name: string, newName: string): string | undefined {
    const brokenTarget = this.#targets.find(
      (target) =>
        target.kind?.test(kind) &&
        (this.#isAffixedName(target.name, name) || target.pattern?.test(name)) &&
        !target.pattern?.test(newName),
    );
    return brokenTarget && `the kustomization at ${brokenTarget.location} refers to it by name`;
  }

  #isAffixedName(targetName: string, name: string): boolean {
    const start = targetName.indexOf(name);
    return (
      start !== -1 &&
      isConcatenationOf(targetName.slice(0, start), this.#prefixes) &&
      isConcatenationOf(targetName.slice(start + name.length), this.#suffixes)
    );
  }
}

function isConcatenationOf(text: string, parts: ReadonlySet<string>): boolean {
  const ends = new Set([0]);
  for (const end of ends)
    for (const part of parts) if (text.startsWith(part, end)) ends.add(end + part.length);
  return ends.has(text.length);
}

/** Nothing for text that is no regular expression, as a name from another system may be. */
function anchoredRegExp(pattern: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${pattern})$`);
  } catch {
    return undefined;
  }
}
