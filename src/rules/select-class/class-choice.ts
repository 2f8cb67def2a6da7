import { attempt } from '../../base/errors.js';
import type { Json, JsonMap } from '../../base/json.js';
import { quote, quoteName } from '../../base/text.js';
import { labelsOf, sameKind } from '../../kubernetes/objects.js';
import { parseSelector } from '../../kubernetes/selectors.js';
import { annotationOf, LookupError, type Summary } from '../lookups.js';
import { namespaceLabels, namespaceOfWrite, NAMESPACES } from '../namespace.js';
import type { Verdict, Write } from '../rule.js';
import { isAllowedIn, isLimited } from './allowed-namespaces.js';
import { matcherOf, type Claim } from './claim.js';
import { bestFirst, bestMatch, classesNamed, defaultClasses } from './class-ranking.js';
import { cachedShelves, freshShelves, missingKinds, serves, type Shelf } from './class-shelves.js';
import { mayMean, type Reference } from './reference.js';

type Picker = (shelves: readonly Shelf[]) => Summary | undefined;

/** Whether all that can be looked up is what a user gave, and no API server waits for the answer. */
export function isOffline({ lookups, deadline }: Write): boolean {
  return deadline === undefined && (!lookups || lookups.isPartial === true);
}

/** Offline, a verdict that does nothing and says why. A server must not let the claim through, so there it throws. */
export function undecided(write: Write, why: string): Verdict {
  if (!isOffline(write))
    throw new LookupError(
      write.lookups ? "a claim's Namespace cannot be looked up" : 'restrict needs --cluster or --objects',
    );
  return { reason: `skipped, since ${why}`, warnings: [`skipped, since ${why}`] };
}

/** The questions that one claim asks of the cluster, and what came up in answering them. */
export class ClassChoice {
  readonly warnings: string[] = [];
  readonly missingLookups = new Set<string>();
  /** Why the Namespace is not known, once an answer has depended on it. No answer then counts. */
  doubt?: string;
  #freshShelves?: Shelf[];
  #namespaceLabels?: JsonMap;

  constructor(
    private readonly claim: Claim,
    private readonly write: Write,
  ) {}

  async namespaceSelector(): Promise<JsonMap | undefined> {
    const { lookups, namespace, deadline } = this.write;
    const annotation = this.claim.namespaceAnnotation;
    if (namespace === '') return undefined;
    const isOurs = ({ name }: Summary): boolean => name === namespace;
    // Offline, the Namespace may be in the input, which the lookups do not hold.
    const mayBeInInput = isOffline(this.write) && !this.write.isNamespaceAssumed;
    const found =
      (mayBeInInput ? await this.write.findNamespace() : undefined) ??
      lookups?.cached(NAMESPACES).find(isOurs) ??
      (await lookups?.fresh(NAMESPACES, deadline))?.find(isOurs);
    if (!found) this.missingLookups.add(`Namespace ${quote(namespace)}`);
    const text = found ? annotationOf(found, annotation).trim() : '';
    if (text === '') return undefined;
    return attempt(
      () => parseSelector(text),
      (problem) => this.warnings.push(`the namespace's ${annotation} is ignored: ${problem}`),
    );
  }

  async defaultClass(): Promise<Summary | undefined> {
    let marked: Summary[] = [];
    const best = await this.#search((shelves) => {
      marked = shelves.flatMap((shelf) => defaultClasses(shelf.classes).filter(this.#fits(shelf)));
      return marked.sort(bestFirst)[0];
    });
    const count = marked.filter((item) => this.#namespaceLabels !== undefined || !isLimited(item)).length;
    if (best && count > 1)
      this.warnings.push(`${count} classes are marked as the default; ${quoteName(best.name)} ranks first`);
    return best;
  }

  /** The best class for a selector, or why there is none. */
  async matchingClass(selector: Json): Promise<Summary | string> {
    const matcher = matcherOf(this.claim, selector);
    if (typeof matcher === 'string') return matcher;
    const best = await this.#search(
      (shelves) =>
        shelves
          .flatMap((shelf) => bestMatch(shelf.classes, matcher, this.#fits(shelf)) ?? [])
          .sort(bestFirst)[0],
    );
    return best ?? 'matches no class';
  }

  /** Whether a reference means a class that the claim may have, and cannot mean one that it may not. */
  async mayHave(reference: Reference): Promise<boolean> {
    const found = await this.#search((shelves) => {
      const meant = shelves.flatMap(({ kind, classes }) =>
        classesNamed(classes, reference.name)
          .filter((item) => mayMean(reference, item, kind, this.write.namespace))
          .map((item) => ({ item, kind })),
      );
      const items = meant.map(({ item }) => item);
      const isUsable = meant.some(({ item, kind }) => serves(item, kind, this.write.namespace));
      const isOpen = (item: Summary): boolean =>
        ['', this.write.namespace].includes(item.namespace) && this.#isAllowed(item);
      return isUsable && items.every(isOpen) ? (items.find(isLimited) ?? items[0]) : undefined;
    }, reference.group);
    return found !== undefined;
  }

  #fits({ kind }: Shelf): (item: Summary) => boolean {
    return (item) => serves(item, kind, this.write.namespace) && this.#isAllowed(item);
  }

  #isAllowed(item: Summary): boolean {
    return this.write.namespace === '' ? !isLimited(item) : isAllowedIn(item, this.#namespaceLabels);
  }

  /** A class may be milliseconds old, so a miss is checked against the API server, once for each claim. */
  async #search(pick: Picker, group?: string): Promise<Summary | undefined> {
    const { lookups, deadline } = this.write;
    let shelves = this.#freshShelves;
    if (lookups && !shelves) {
      const cached = cachedShelves(this.claim, lookups, group);
      const hit = cached && (await this.#pickAllowed(pick, cached));
      if (hit) return hit;
      shelves = await freshShelves(this.claim, lookups, deadline, group);
      if (group === undefined) this.#freshShelves = shelves;
    }
    for (const kind of missingKinds(this.claim, shelves ?? [])) this.missingLookups.add(kind);
    return this.#pickAllowed(pick, shelves ?? []);
  }

  /** The Namespace is read only when the class that would win is limited to some. */
  async #pickAllowed(pick: Picker, shelves: readonly Shelf[]): Promise<Summary | undefined> {
    const hopeful = pick(shelves);
    if (!hopeful || !isLimited(hopeful) || this.#namespaceLabels) return hopeful;
    const { write } = this;
    const namespace = sameKind(write, NAMESPACES)
      ? { labels: labelsOf(write.submitted) }
      : await namespaceOfWrite(write);
    if (typeof namespace === 'string') {
      this.doubt = namespace;
      return hopeful;
    }
    this.#namespaceLabels = namespaceLabels(write.namespace, namespace.labels);
    return pick(shelves);
  }
}

/** What the log says of a selector that finds no class. The message quotes the selector. */
export const NO_MATCH = 'the selector is malformed, or matches no class that the claim may have';
