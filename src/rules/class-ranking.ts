import type { LabelMatcher } from '../kubernetes/selectors.js';
import { annotationOf, type Summary } from './lookups.js';

const WEIGHT = 'kube-usher.dev/class-weight';
const IS_DEFAULT = 'resourceclass.crossplane.io/is-default-class';

export const CLASS_ANNOTATIONS = [WEIGHT, IS_DEFAULT];

/** The classes of each kind. */
export type ClassLists = readonly (readonly Summary[])[];

interface Ranking {
  all: Summary[];
  defaults: Summary[];
}

const rankings = new WeakMap<readonly Summary[], Ranking>();

/** The best class whose labels match. A namespaced class serves only its own namespace. */
export function bestMatch(lists: ClassLists, namespace: string, matches: LabelMatcher): Summary | undefined {
  return lists
    .flatMap((list) => rank(list).all.find((item) => serves(item, namespace) && matches(item.labels)) ?? [])
    .sort(bestFirst)[0];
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
    ranking = { all, defaults: all.filter((item) => annotationOf(item, IS_DEFAULT) === 'true') };
    rankings.set(list, ranking);
  }
  return ranking;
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
