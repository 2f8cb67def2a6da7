import { catchInputError } from '../../base/errors.js';
import type { Json, JsonMap } from '../../base/json.js';
import { quote, quoteName } from '../../base/text.js';
import { labelsOf, sameKind } from '../../kubernetes/objects.js';
import { parseEqualitySelector } from '../../kubernetes/selectors.js';
import { annotationOf, LookupError, type Summary } from '../framework/lookups.js';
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

type Picker = (classesByKind: readonly ClassesOfKind[]) => Summary | undefined;

/** Whether all that can be looked up is what a user gave, and no API server waits for the answer. */
export function isOffline({ lookups, deadline }: Write): boolean {
  return deadline === undefined && (!lookups || lookups.isPartial === true);
}

/** Offline, a verdict that does nothing and says why. A server must not let the claim through, so there it throws. */
export function skipOrThrow(write: Write, why: string): Verdict {
  if (!isOffline(write))
    throw new LookupError(
      write.lookups ? "a claim's Namespace cannot be looked up" : 'restrict needs --cluster or --objects',
    );
  return { reason: `skipped, since ${why}`, warnings: [`skipped, since ${why}`] };
}

/** The questions that one claim asks of the cluster, and what came up in answering them. */
export class ClassResolver {
  readonly warnings: string[] = [];
  readonly missingLookups = new Set<string>();
  /** Why the Namespace is not known, once an answer has depended on it. No answer then counts. */
  whyNamespaceUnknown?: string;
  #freshClassesByKind?: ClassesOfKind[];
  #namespaceLabels?: JsonMap;

  constructor(
    private readonly config: ClaimConfig,
    private readonly write: Write,
  ) {}

  async findNamespaceSelector(): Promise<JsonMap | undefined> {
    const { lookups, namespace, deadline } = this.write;
    const annotation = this.config.namespaceAnnotation;
    if (namespace === '') return undefined;
    const hasName = ({ name }: Summary): boolean => name === namespace;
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

  async findDefaultClass(): Promise<Summary | undefined> {
    let defaults: Summary[] = [];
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

  /** The best class for a selector, or why there is none. */
  async findMatchingClass(selector: Json): Promise<Summary | string> {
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

  /** Whether a reference means a class that the claim may have, and cannot mean one that it may not. */
  async allowsReference(reference: Reference): Promise<boolean> {
    const found = await this.#search((classesByKind) => {
      const referenced = classesByKind.flatMap(({ kind, classes }) =>
        classesNamed(classes, reference.name)
          .filter((item) => mayReferTo(reference, item, kind, this.write.namespace))
          .map((item) => ({ item, kind })),
      );
      const items = referenced.map(({ item }) => item);
      const isUsable = referenced.some(({ item, kind }) => isUsableClass(item, kind, this.write.namespace));
      const isPermitted = (item: Summary): boolean =>
        ['', this.write.namespace].includes(item.namespace) && this.#isAllowed(item);
      return isUsable && items.every(isPermitted)
        ? (items.find(hasAllowedNamespaces) ?? items[0])
        : undefined;
    }, reference.group);
    return found !== undefined;
  }

  #eligibilityFilter({ kind }: ClassesOfKind): (item: Summary) => boolean {
    return (item) => isUsableClass(item, kind, this.write.namespace) && this.#isAllowed(item);
  }

  #isAllowed(item: Summary): boolean {
    return this.write.namespace === ''
      ? !hasAllowedNamespaces(item)
      : isAllowedIn(item, this.#namespaceLabels);
  }

  /** A class may be milliseconds old, so a miss is checked against the API server, once for each claim. */
  async #search(pick: Picker, group?: string): Promise<Summary | undefined> {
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

  /** The Namespace is read only when the class that would win is limited to some. */
  async #pickAllowed(pick: Picker, classesByKind: readonly ClassesOfKind[]): Promise<Summary | undefined> {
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

/** What the log says of a selector that finds no class. The message quotes the selector. */
export const NO_MATCH_SUMMARY = 'the selector is malformed, or matches no class that the claim may have';
