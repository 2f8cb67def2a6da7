import { InputError } from '../../base/errors.js';
import type { Json, JsonMap } from '../../base/json.js';
import { quote, quoteName } from '../../base/text.js';
import { kindName, type Resource } from '../../kubernetes/objects.js';
import { parseSelector, selectorMatcher, type LabelMatcher } from '../../kubernetes/selectors.js';
import { annotationOf, type Summary } from '../lookups.js';
import { NAMESPACES } from '../namespace.js';
import type { Write } from '../rule.js';
import { bestMatch, defaultClasses, type ClassLists } from './class-ranking.js';

/** The questions that one claim asks of the cluster, and what came up in answering them. */
export class ClassChoice {
  readonly warnings: string[] = [];
  readonly missingLookups = new Set<string>();
  #freshClasses?: ClassLists;

  constructor(
    private readonly classes: readonly Resource[],
    private readonly write: Write,
  ) {}

  async namespaceSelector(annotation: string): Promise<JsonMap | undefined> {
    const { lookups, namespace, deadline } = this.write;
    if (namespace === '') return undefined;
    const isOurs = ({ name }: Summary): boolean => name === namespace;
    const found =
      lookups?.cached(NAMESPACES).find(isOurs) ?? (await lookups?.fresh(NAMESPACES, deadline))?.find(isOurs);
    if (!found) this.missingLookups.add(`Namespace ${quote(namespace)}`);
    const text = found ? annotationOf(found, annotation).trim() : '';
    try {
      return text === '' ? undefined : parseSelector(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.warnings.push(`the namespace's ${annotation} is ignored: ${error.message}`);
      return undefined;
    }
  }

  defaultClass(): Promise<Summary | undefined> {
    return this.#search((lists) => {
      const [best, ...others] = defaultClasses(lists, this.write.namespace);
      if (best && others.length > 0)
        this.warnings.push(
          `${others.length + 1} classes are marked as the default; ${quoteName(best.name)} ranks first`,
        );
      return best;
    });
  }

  /** The best class for a selector, or why there is none. */
  async matchingClass(selector: Json | undefined): Promise<Summary | string> {
    let matcher: LabelMatcher;
    try {
      matcher = selectorMatcher(selector);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return `is not a label selector: ${error.message}`;
    }
    return (
      (await this.#search((lists) => bestMatch(lists, this.write.namespace, matcher))) ?? 'matches no class'
    );
  }

  /** A class may be milliseconds old, so a miss is checked against the API server, once for each claim. */
  async #search(pick: (lists: ClassLists) => Summary | undefined): Promise<Summary | undefined> {
    const { lookups, deadline } = this.write;
    if (lookups && !this.#freshClasses) {
      const hit = pick(this.classes.map((resource) => lookups.cached(resource)));
      if (hit) return hit;
      this.#freshClasses = await Promise.all(
        this.classes.map((resource) => lookups.fresh(resource, deadline)),
      );
    }
    const lists = this.#freshClasses ?? [];
    if (lists.every((list) => list.length === 0))
      for (const kind of this.classes) this.missingLookups.add(kindName(kind));
    return pick(lists);
  }
}
