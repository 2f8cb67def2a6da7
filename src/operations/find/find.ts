import type { JsonMap } from '../../base/json.js';
import { formatPath } from '../../base/paths.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ServedResource } from '../../cluster/discovery.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules } from '../../engine/run-rules.js';
import { whyNotThroughout } from '../../engine/scope.js';
import { keyOf, resourceName } from '../../kubernetes/objects.js';
import { resolveTarget } from '../resolve-target.js';
import { storedPages } from '../stored-objects.js';
import { storedWrites } from '../stored-writes.js';
import { fieldQuery, type FieldQuery, type Term } from './field-query.js';

/** What to find in one cluster, and the rules that label it there. */
export interface FindOptions {
  ruleSet: RuleSet;
  /** A resource, as kubectl would take it. */
  word: string;
  terms: readonly Term[];
  /** Empty for all namespaces. */
  namespace: string;
  installNamespace: string;
}

/** One cluster's matches, and the reasons why some may be missing. */
export interface Found {
  served: ServedResource;
  objects: JsonMap[];
  warnings: string[];
}

/** Objects without the label that are looked at for each term, so that the warning stays cheap. */
const UNLABELLED_SAMPLE = 1000;

/** Selects by label, then checks the real fields: a label can be stale, and a hashed one can collide. */
export async function find(client: ApiClient, options: FindOptions): Promise<Found> {
  const served = await resolveTarget(client, options.ruleSet, options.word);
  const query = fieldQuery(options.ruleSet, served, options.terms, options.namespace);
  const awaitsBackfill = backfillTest(client, query, options);
  const objects: JsonMap[] = [];
  let behind = false;
  for await (const { items } of storedPages(client, served, options.namespace, query.selector)) {
    objects.push(...items.filter(query.matches));
    behind ||= await awaitsBackfill(items);
  }
  const gap = behind
    ? backfillWarning(served)
    : await unlabelledWarning(client, served, query, options.namespace, awaitsBackfill);

  const warnings = query.others.map(
    ({ field }) =>
      `no rule labels ${formatPath(field)}; it was checked only on the objects that the other terms select`,
  );
  if (gap !== undefined) warnings.push(gap);
  return { served, objects, warnings: [...warnings, ...scopeWarnings(query, served, options)] };
}

/** Samples the objects that lack a label, for a sign that the selector leaves a match out. */
async function unlabelledWarning(
  client: ApiClient,
  served: ServedResource,
  query: FieldQuery,
  namespace: string,
  awaitsBackfill: BackfillTest,
): Promise<string | undefined> {
  let missed: JsonMap | undefined;
  for (const { unlabelled, selector } of query.labelled) {
    let sampled = 0;
    for await (const { items } of storedPages(client, served, namespace, unlabelled)) {
      if (await awaitsBackfill(items)) return backfillWarning(served);
      if (selector !== unlabelled) missed ??= items.find(query.matches);
      if ((sampled += items.length) >= UNLABELLED_SAMPLE) break;
    }
  }
  return missed && `${keyOf(missed)} matches too, but no rule labels it, so it and any like it are left out`;
}

function backfillWarning(served: ServedResource): string {
  return `some ${resourceName(served)} still await their labels, so results may be missing; run kube-usher backfill --apply`;
}

/** Whether a backfill would change a label that the query selects by, on any of these objects. */
type BackfillTest = (objects: JsonMap[]) => Promise<boolean>;

function backfillTest(
  client: ApiClient,
  { labelled }: FieldQuery,
  { ruleSet, installNamespace }: FindOptions,
): BackfillTest {
  // Whoever may list the objects need not be allowed to read their Namespace.
  const writeFor = storedWrites(client, ruleSet, [403, 404]);
  return async (objects) => {
    for (const object of objects) {
      const { steps } = await runRules(ruleSet, writeFor(object), { installNamespace });
      if (steps.some((step) => step.outcome === 'patched' && labelled.some(({ rule }) => rule === step.rule)))
        return true;
    }
    return false;
  };
}

function scopeWarnings(
  { labelled }: FieldQuery,
  { namespaced }: ServedResource,
  { namespace, installNamespace }: FindOptions,
): string[] {
  return [...new Set(labelled.map(({ rule }) => rule))].flatMap((rule) => {
    const reason = whyNotThroughout(namespace, namespaced, rule, installNamespace);
    return reason === undefined
      ? []
      : [`rule ${rule.name} may not have labelled all of these objects: ${reason}`];
  });
}
