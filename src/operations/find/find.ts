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

/** What to find in one cluster, and the rules that label the objects there. */
export interface FindOptions {
  ruleSet: RuleSet;
  /** A resource name in any form that kubectl accepts. */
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

/** How many unlabelled objects to sample for each term. The limit keeps the warning about missed matches cheap. */
const UNLABELLED_SAMPLE_SIZE = 1000;

/** Lists objects by label, then checks their real fields, since a label can be stale and a hashed one can collide. */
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

/** Samples the objects that lack a label. Returns a warning if the selector may miss a match, or else `undefined`. */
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

/** Checks whether a rule that labels a queried field would patch any of these objects in a backfill. */
type BackfillCheck = (objects: JsonMap[]) => Promise<boolean>;

function createBackfillCheck(
  client: ApiClient,
  { labelled }: FieldQuery,
  { ruleSet, installNamespace }: FindOptions,
): BackfillCheck {
  // Tolerate 403, since a user who may list the objects may not be allowed to read their Namespace.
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
