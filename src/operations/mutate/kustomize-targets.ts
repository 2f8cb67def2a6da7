import type { Json } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';

/** The objects that kustomizations select by name. Renaming such an object would break the reference. */
export class KustomizeTargets {
  readonly #targets: {
    kind: RegExp | undefined;
    name: string;
    pattern: RegExp | undefined;
    location: string;
  }[] = [];
  readonly #prefixes = new Set<string>();
  readonly #suffixes = new Set<string>();

  /** Records a `{kind, name}` target. `location` is the `file:line` of its kustomization. */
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

  /** Records a `namePrefix` and `nameSuffix`, since an overlay may refer to an object by the name its base gave it. */
  addAffixes(kustomization: Json): void {
    this.#prefixes.add(stringAt(kustomization, ['namePrefix'])).delete('');
    this.#suffixes.add(stringAt(kustomization, ['nameSuffix'])).delete('');
  }

  /** Says why an object must keep its name, or returns `undefined` if the rename would break no target. */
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

/**
 * Compiles a pattern that must match a whole string. Returns `undefined` if it is not a valid regular expression, which
 * can happen with a name from another system.
 */
function anchoredRegExp(pattern: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${pattern})$`);
  } catch {
    return undefined;
  }
}
