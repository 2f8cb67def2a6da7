import type { JsonMap } from '../../base/json.js';
import { formatPath } from '../../base/paths.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ServedResource } from '../../cluster/discovery.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules } from '../../engine/run-rules.js';
import { whyPartlyOutOfScope } from '../../engine/scope.js';
import { keyOf, resourceName } from '../../kubernetes/objects.js';
import { resolveTarget } from '../resolve-target.js';
import { listStoredPages } from '../list-stored-pages.js';
import { storedWriteFactory } from '../stored-write-factory.js';
import { fieldQuery, type FieldQuery, type Term } from './field-query.js';

/** What to find in one cluster, and the rules that label it there. */
export interface FindOptions {
  ruleSet: RuleSet;
  /** A resource, as kubectl would take it. */
  resourceArg: string;
  terms: readonly Term[];
  /** Empty for all namespaces. */
  namespace: string;
  installNamespace: string;
}

/** One cluster's matches, and the reasons why some may be missing. */
export interface FindResult {
  served: ServedResource;
  objects: JsonMap[];
  warnings: string[];
}

/** Objects without the label that are looked at for each term, so that the warning stays cheap. */
const UNLABELLED_SAMPLE_SIZE = 1000;

/** Selects by label, then checks the real fields: a label can be stale, and a hashed one can collide. */
export async function find(client: ApiClient, options: FindOptions): Promise<FindResult> {
  const served = await resolveTarget(client, options.ruleSet, options.resourceArg);
  const query = fieldQuery(options.ruleSet, served, options.terms, options.namespace);
  const needsBackfill = createBackfillCheck(client, query, options);
  const objects: JsonMap[] = [];
  let isBackfillPending = false;
  for await (const { items } of listStoredPages(client, served, options.namespace, query.selector)) {
    objects.push(...items.filter(query.matches));
    isBackfillPending ||= await needsBackfill(items);
  }
  const coverageWarning = isBackfillPending
    ? backfillWarning(served)
    : await unlabelledWarning(client, served, query, options.namespace, needsBackfill);

  const warnings = query.residualTerms.map(
    ({ field }) =>
      `no rule labels ${formatPath(field)}; it was checked only on the objects that the other terms select`,
  );
  if (coverageWarning !== undefined) warnings.push(coverageWarning);
  return { served, objects, warnings: [...warnings, ...scopeWarnings(query, served, options)] };
}

/** Samples the objects that lack a label, for a sign that the selector leaves a match out. */
async function unlabelledWarning(
  client: ApiClient,
  served: ServedResource,
  query: FieldQuery,
  namespace: string,
  needsBackfill: BackfillCheck,
): Promise<string | undefined> {
  let missed: JsonMap | undefined;
  for (const { unlabelledSelector, selector } of query.labelled) {
    let sampled = 0;
    for await (const { items } of listStoredPages(client, served, namespace, unlabelledSelector)) {
      if (await needsBackfill(items)) return backfillWarning(served);
      if (selector !== unlabelledSelector) missed ??= items.find(query.matches);
      if ((sampled += items.length) >= UNLABELLED_SAMPLE_SIZE) break;
    }
  }
  return missed && `${keyOf(missed)} matches too, but no rule labels it, so it and any like it are left out`;
}

function backfillWarning(served: ServedResource): string {
  return `some ${resourceName(served)} still await their labels, so results may be missing; run kube-usher backfill --apply`;
}

/** Whether a backfill would change a label that the query selects by, on any of these objects. */
type BackfillCheck = (objects: JsonMap[]) => Promise<boolean>;

function createBackfillCheck(
  client: ApiClient,
  { labelled }: FieldQuery,
  { ruleSet, installNamespace }: FindOptions,
): BackfillCheck {
  // Whoever may list the objects need not be allowed to read their Namespace.
  const writeFor = storedWriteFactory(client, ruleSet, [403, 404]);
  return async (objects) => {
    for (const object of objects) {
      const { ruleResults } = await runRules(ruleSet, writeFor(object), { installNamespace });
      if (
        ruleResults.some(
          (ruleResult) =>
            ruleResult.outcome === 'patched' && labelled.some(({ rule }) => rule === ruleResult.rule),
        )
      )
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
    const reason = whyPartlyOutOfScope(namespace, namespaced, rule, installNamespace);
    return reason === undefined
      ? []
      : [`rule ${rule.name} may not have labelled all of these objects: ${reason}`];
  });
}
