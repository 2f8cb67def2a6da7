import { InputError } from '../base/errors.js';
import { groupBy } from '../base/multimap.js';
import { quote, didYouMean } from '../base/text.js';
import { kindName, resourceName, type GroupKind } from '../kubernetes/objects.js';
import { mergeWatches, type WatchSpec } from '../rules/framework/lookups.js';
import type { Rule, Target } from './rule.js';

/** Returns a mutating rule's `validation`, if it has one, as a validating rule with the same name and scope. */
function validatingRuleOf({ validation, ...rule }: Rule): Rule[] {
  if (!validation) return [];
  const withoutMutation = { writes: [], labels: [], schemaHints: undefined, backfillChecks: undefined };
  return [{ ...rule, ...withoutMutation, ...validation, phase: 'validate' }];
}

/** A rule as its file has it, with all the resources that it matches. */
export type DeclaredRule = Pick<
  Rule,
  'name' | 'description' | 'type' | 'mode' | 'match' | 'source' | 'setName'
>;

/**
 * A set of rules that passed the conflict checks, indexed by kind. Rules run by type and then by name, except that
 * those of a type with `sharedFields` keep their order in the files.
 */
export class RuleSet {
  readonly rules: readonly Rule[];
  readonly targets: readonly Target[];
  readonly #byKind = new Map<string, Target>();

  constructor(
    rules: readonly Rule[],
    /** Warnings about settings that load but will not work as intended, each with its file, line and key. */
    readonly warnings: readonly string[] = [],
  ) {
    this.rules = rules.toSorted(
      (left, right) =>
        left.stage - right.stage ||
        (left.ruleType.sharedFields ? 0 : Number(left.name > right.name) - Number(left.name < right.name)),
    );
    for (const rule of [...this.rules, ...this.rules.flatMap(validatingRuleOf)]) {
      for (const resource of rule.match) {
        const { group, kind, resource: plural, version } = resource;
        const target = this.targetFor(resource) ?? {
          group,
          kind,
          resource: plural,
          ...(version && { version }),
          rules: [],
        };
        if (!target.rules.includes(rule)) target.rules.push(rule);
        this.#byKind.set(kindName(resource), target);
      }
    }
    this.targets = [...this.#byKind.values()].sort((left, right) =>
      resourceName(left) < resourceName(right) ? -1 : 1,
    );
  }

  /** One item for each rule of the files, in the order in which they run. `rules` may have several. */
  get declared(): DeclaredRule[] {
    return groupBy(this.rules, ({ name }) => name).map((parts) => ({
      ...parts[0],
      match: [...new Set(parts.flatMap(({ match }) => match))].sort(
        (left, right) => left.position - right.position,
      ),
    }));
  }

  /** Returns the same rules with those in warn mode enforced. */
  enforced(): RuleSet {
    return new RuleSet(
      this.rules.map((rule) => ({ ...rule, mode: 'enforce' })),
      this.warnings,
    );
  }

  /** Returns the resource and rules for a kind, or `undefined` if no rule matches it. */
  targetFor(kind: GroupKind): Target | undefined {
    return this.#byKind.get(kindName(kind));
  }

  /** Returns one merged watch for each resource that any rule looks up. */
  watches(): WatchSpec[] {
    const merged = new Map<string, WatchSpec>();
    for (const watch of this.rules.flatMap((rule) => rule.watches ?? [])) {
      const other = merged.get(resourceName(watch));
      merged.set(resourceName(watch), other ? mergeWatches(other, watch) : watch);
    }
    return [...merged.values()];
  }

  /** Returns a set of only the named rules, or this set if `names` is empty. Throws for an unknown name. */
  only(names: readonly string[] = []): RuleSet {
    const known = this.declared.map(({ name }) => name);
    for (const name of names) {
      if (!known.includes(name))
        throw new InputError(`there is no rule ${quote(name)}${didYouMean(name, known)}`);
    }
    return names.length === 0 ? this : new RuleSet(this.rules.filter(({ name }) => names.includes(name)));
  }
}
