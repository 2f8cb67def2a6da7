import { ApiError } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ServedResource } from '../../cluster/discovery.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { resourceName } from '../../kubernetes/objects.js';
import { planBackfill, type BackfillRequest } from './plan.js';
import { visitObjects, type Finding, type FindingStatus, type Visit, type VisitOptions } from './visit.js';

/** What to backfill, whether to change it, and how fast. */
export interface BackfillOptions extends BackfillRequest, Pick<VisitOptions, 'apply' | 'qps' | 'signal'> {
  /** Stops after this many objects that need a change. */
  limit?: number;
}

/** Callbacks for a backfill's progress. Findings are streamed to them, so memory does not grow with their number. */
export interface BackfillObserver {
  warn: (message: string) => void;
  /** Called after each object. The backfill awaits it before it visits the next object. */
  onVisit: (resource: string, visit: Visit) => Promise<void>;
  /** Called when listing a resource fails. The backfill continues with the other resources. */
  onListError: (resource: string, message: string) => void;
}

/** The number of objects in each status, for one rule. */
export type RuleCounts = { rule: string } & Record<FindingStatus, number>;

/** The totals and the verdict of a backfill. */
export interface BackfillSummary {
  seen: number;
  changed: number;
  counts: RuleCounts[];
  /** Why the backfill stopped early, if it did. */
  stoppedBy?: 'limit' | 'signal';
  /** `out-of-line` if any finding is not fixed. `incomplete` if a resource could not be read, or after an abort. */
  verdict: 'in-line' | 'out-of-line' | 'incomplete';
}

/** Compares stored objects with the rules and, with `apply`, patches them. An abort takes effect between objects. */
export async function backfill(
  client: ApiClient,
  options: BackfillOptions,
  observer: BackfillObserver,
): Promise<BackfillSummary> {
  const { signal } = options;
  const summary: BackfillSummary = { seen: 0, changed: 0, counts: [], verdict: 'in-line' };
  const areRulesNamed = (options.only ?? []).length > 0;
  let remaining = options.limit ?? Infinity;

  async function visitResource(served: ServedResource, ruleSet: RuleSet): Promise<void> {
    try {
      for await (const visit of visitObjects(client, served, { ...options, ruleSet, areRulesNamed })) {
        addToSummary(summary, visit.findings);
        await observer.onVisit(resourceName(served), visit);
        if (visit.findings.some(({ status }) => status !== 'reported') && --remaining === 0) return;
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      observer.onListError(resourceName(served), error.message);
      summary.verdict = 'incomplete';
    }
  }

  try {
    const { ruleSet, resources, unserved } = await planBackfill(client.withSignal(signal), options);
    if (unserved.length > 0) observer.warn(`not served by this cluster, and skipped: ${unserved.join(', ')}`);
    for (const served of resources) {
      await visitResource(served, ruleSet);
      if (remaining === 0) return { ...summary, stoppedBy: 'limit' };
    }
    return summary;
  } catch (error) {
    if (!signal.aborted) throw error;
    return { ...summary, stoppedBy: 'signal', verdict: 'incomplete' };
  }
}

function addToSummary(summary: BackfillSummary, findings: readonly Finding[]): void {
  summary.seen++;
  if (findings.some(({ status }) => status === 'fixed')) summary.changed++;
  for (const { rule, status } of findings) {
    let counts = summary.counts.find((row) => row.rule === rule);
    if (!counts) summary.counts.push((counts = { rule, pending: 0, fixed: 0, failed: 0, reported: 0 }));
    counts[status]++;
    if (status !== 'fixed' && summary.verdict === 'in-line') summary.verdict = 'out-of-line';
  }
}
