import { catchInputError } from '../../base/errors.js';
import type { Json, JsonMap } from '../../base/json.js';
import { quote, quoteName } from '../../base/text.js';
import { labelsOf, sameKind } from '../../kubernetes/objects.js';
import { parseEqualitySelector } from '../../kubernetes/selectors.js';
import { annotationOf, LookupError, type CachedObject } from '../framework/lookups.js';
import { namespaceLabels, lookUpNamespace, NAMESPACES } from '../framework/namespace.js';
import type { Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { isAllowedIn, hasAllowedNamespaces } from './allowed-namespaces.js';
import { matcherOf, type ClaimConfig } from './claim-config.js';
import { bestFirst, bestMatch, classesNamed, defaultClasses } from './class-ranking.js';
import {
  cachedClassesByKind,
  fetchClassesByKind,
  missingKinds,
  isUsableClass,
  type ClassesOfKind,
} from './classes-of-kind.js';
import { mayReferTo, type Reference } from './reference.js';

type Picker = (classesByKind: readonly ClassesOfKind[]) => CachedObject | undefined;

/** Checks whether this is an offline run: no API server is waiting, and lookups hold only what the user supplied. */
export function isOffline({ lookups, deadline }: Write): boolean {
  return deadline === undefined && (!lookups || lookups.isPartial === true);
}

/**
 * Handles a claim that cannot be evaluated. Offline, it returns a verdict that skips the rule with a warning. A server
 * must not admit the claim unchecked, so there it throws a `LookupError`.
 */
export function skipOrThrow(write: Write, why: string): Verdict {
  if (!isOffline(write))
    throw new LookupError(
      write.lookups ? "a claim's Namespace cannot be looked up" : 'restrict needs --cluster or --objects',
    );
  return { reason: `skipped, since ${why}`, warnings: [`skipped, since ${why}`] };
}

/** Looks up classes and the Namespace for one claim, and collects the warnings and missing lookups along the way. */
export class ClassResolver {
  readonly warnings: string[] = [];
  readonly missingLookups = new Set<string>();
  /** Set when a result depended on a Namespace that could not be found. The results must then not be acted on. */
  whyNamespaceUnknown?: string;
  #freshClassesByKind?: ClassesOfKind[];
  #namespaceLabels?: JsonMap;

  constructor(
    private readonly config: ClaimConfig,
    private readonly write: Write,
  ) {}

  /** Returns the default selector in the Namespace's annotation, or `undefined` if it has no valid one. */
  async findNamespaceSelector(): Promise<JsonMap | undefined> {
    const { lookups, namespace, deadline } = this.write;
    const annotation = this.config.namespaceAnnotation;
    if (namespace === '') return undefined;
    const hasName = ({ name }: CachedObject): boolean => name === namespace;
    // Offline, the Namespace may be in the input, which the lookups do not hold.
    const mayBeInInput = isOffline(this.write) && !this.write.isNamespaceAssumed;
    const found =
      (mayBeInInput ? await this.write.findNamespace() : undefined) ??
      lookups?.cached(NAMESPACES).find(hasName) ??
      (await lookups?.fresh(NAMESPACES, deadline))?.find(hasName);
    if (!found) this.missingLookups.add(`Namespace ${quote(namespace)}`);
    const text = found ? annotationOf(found, annotation).trim() : '';
    if (text === '') return undefined;
    return catchInputError(
      () => parseEqualitySelector(text),
      (problem) => this.warnings.push(`the namespace's ${annotation} is ignored: ${problem}`),
    );
  }

  /** Returns the best eligible class that is marked as the default, and warns if there are several. */
  async findDefaultClass(): Promise<CachedObject | undefined> {
    let defaults: CachedObject[] = [];
    const best = await this.#search((classesByKind) => {
      defaults = classesByKind.flatMap((ofKind) =>
        defaultClasses(ofKind.classes).filter(this.#eligibilityFilter(ofKind)),
      );
      return defaults.sort(bestFirst)[0];
    });
    const count = defaults.filter(
      (item) => this.#namespaceLabels !== undefined || !hasAllowedNamespaces(item),
    ).length;
    if (best && count > 1)
      this.warnings.push(`${count} classes are marked as the default; ${quoteName(best.name)} ranks first`);
    return best;
  }

  /** Returns the best class for a selector, or a message that says why there is none. */
  async findMatchingClass(selector: Json): Promise<CachedObject | string> {
    const matcher = matcherOf(this.config, selector);
    if (typeof matcher === 'string') return matcher;
    const best = await this.#search(
      (classesByKind) =>
        classesByKind
          .flatMap((ofKind) => bestMatch(ofKind.classes, matcher, this.#eligibilityFilter(ofKind)) ?? [])
          .sort(bestFirst)[0],
    );
    return best ?? 'matches no class';
  }

  /** Checks that a reference resolves to a class that the claim may use, and cannot also mean a forbidden one. */
  async allowsReference(reference: Reference): Promise<boolean> {
    const found = await this.#search((classesByKind) => {
      const referenced = classesByKind.flatMap(({ kind, classes }) =>
        classesNamed(classes, reference.name)
          .filter((item) => mayReferTo(reference, item, kind, this.write.namespace))
          .map((item) => ({ item, kind })),
      );
      const items = referenced.map(({ item }) => item);
      const isUsable = referenced.some(({ item, kind }) => isUsableClass(item, kind, this.write.namespace));
      const isPermitted = (item: CachedObject): boolean =>
        ['', this.write.namespace].includes(item.namespace) && this.#isAllowed(item);
      return isUsable && items.every(isPermitted)
        ? (items.find(hasAllowedNamespaces) ?? items[0])
        : undefined;
    }, reference.group);
    return found !== undefined;
  }

  #eligibilityFilter({ kind }: ClassesOfKind): (item: CachedObject) => boolean {
    return (item) => isUsableClass(item, kind, this.write.namespace) && this.#isAllowed(item);
  }

  #isAllowed(item: CachedObject): boolean {
    return this.write.namespace === ''
      ? !hasAllowedNamespaces(item)
      : isAllowedIn(item, this.#namespaceLabels);
  }

  /**
   * Runs `pick` on the cached classes. A class may have been created milliseconds ago, so a miss is retried on fresh
   * lists from the API server. A fetch of all kinds is reused for the rest of the claim.
   */
  async #search(pick: Picker, group?: string): Promise<CachedObject | undefined> {
    const { lookups, deadline } = this.write;
    let classesByKind = this.#freshClassesByKind;
    if (lookups && !classesByKind) {
      const cached = cachedClassesByKind(this.config, lookups, group);
      const hit = cached && (await this.#pickAllowed(pick, cached));
      if (hit) return hit;
      classesByKind = await fetchClassesByKind(this.config, lookups, deadline, group);
      if (group === undefined) this.#freshClassesByKind = classesByKind;
    }
    for (const kind of missingKinds(this.config, classesByKind ?? [])) this.missingLookups.add(kind);
    return this.#pickAllowed(pick, classesByKind ?? []);
  }

  /** Runs `pick`. Only if the winner is limited to certain namespaces does it look up the Namespace and pick again. */
  async #pickAllowed(
    pick: Picker,
    classesByKind: readonly ClassesOfKind[],
  ): Promise<CachedObject | undefined> {
    const candidate = pick(classesByKind);
    if (!candidate || !hasAllowedNamespaces(candidate) || this.#namespaceLabels) return candidate;
    const { write } = this;
    const namespace = sameKind(write, NAMESPACES)
      ? { labels: labelsOf(write.submitted) }
      : await lookUpNamespace(write);
    if (typeof namespace === 'string') {
      this.whyNamespaceUnknown = namespace;
      return candidate;
    }
    this.#namespaceLabels = namespaceLabels(write.namespace, namespace.labels);
    return pick(classesByKind);
  }
}

/** The log summary for a selector that finds no class. Unlike the denial's message, it does not quote the selector. */
export const NO_MATCH_SUMMARY = 'the selector is malformed, or matches no class that the claim may have';
