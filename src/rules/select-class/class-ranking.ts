import { stringAt } from '../../base/paths.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import { annotationOf, type Summary } from '../lookups.js';

const WEIGHT = 'kube-usher.dev/class-weight';
const IS_DEFAULT = 'resourceclass.crossplane.io/is-default-class';

/** The annotations of a class that picking reads. */
export const CLASS_ANNOTATIONS = [WEIGHT, IS_DEFAULT];

/** The classes of each kind. */
export type ClassLists = readonly (readonly Summary[])[];

/** Every list in it is best first. */
interface Ranking {
  all: Summary[];
  defaults: Summary[];
  /** By `key=value`. */
  byLabel: Map<string, Summary[]>;
}

const rankings = new WeakMap<readonly Summary[], Ranking>();

/** The best class whose labels match. A namespaced class serves only its own namespace. */
export function bestMatch(
  lists: ClassLists,
  namespace: string,
  { matches, required }: LabelMatcher,
): Summary | undefined {
  const bestOf = ({ all, byLabel }: Ranking): Summary | undefined => {
    const [candidates = all] = required
      .map((label) => byLabel.get(label) ?? [])
      .sort((left, right) => left.length - right.length);
    return candidates.find((item) => serves(item, namespace) && matches(item.labels));
  };
  return lists.flatMap((list) => bestOf(rank(list)) ?? []).sort(bestFirst)[0];
}

/** The classes that are annotated as the default, best first. */
export function defaultClasses(lists: ClassLists, namespace: string): Summary[] {
  return lists
    .flatMap((list) => rank(list).defaults.filter((item) => serves(item, namespace)))
    .sort(bestFirst);
}

function serves(item: Summary, namespace: string): boolean {
  return item.namespace === '' || item.namespace === namespace;
}

function rank(list: readonly Summary[]): Ranking {
  let ranking = rankings.get(list);
  if (!ranking) {
    const all = list.filter((item) => !item.terminating).sort(bestFirst);
    ranking = {
      all,
      defaults: all.filter((item) => annotationOf(item, IS_DEFAULT) === 'true'),
      byLabel: indexByLabel(all),
    };
    rankings.set(list, ranking);
  }
  return ranking;
}

function indexByLabel(items: Summary[]): Ranking['byLabel'] {
  const index: Ranking['byLabel'] = new Map();
  for (const item of items) {
    for (const key of Object.keys(item.labels)) {
      const label = `${key}=${stringAt(item.labels, [key])}`;
      const holders = index.get(label);
      if (holders) holders.push(item);
      else index.set(label, [item]);
    }
  }
  return index;
}

/** A total order, so that every replica picks the same class. */
function bestFirst(left: Summary, right: Summary): number {
  return (
    weightOf(right) - weightOf(left) ||
    compareText(right.created, left.created) ||
    compareText(left.name, right.name) ||
    compareText(`${left.kind} ${left.apiVersion}`, `${right.kind} ${right.apiVersion}`)
  );
}

function weightOf(item: Summary): number {
  const weight = Number(annotationOf(item, WEIGHT));
  return Number.isFinite(weight) ? weight : 0;
}

function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}
