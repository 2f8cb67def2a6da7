import { escapeControlChars, truncate } from '../base/text.js';
import type { RuleResult } from '../engine/apply-rule.js';
import type { RuleSet } from '../engine/rule-set.js';
import { nameOf, resourceName } from '../kubernetes/objects.js';
import type { Phase } from '../rules/framework/phase.js';
import type { Logger } from '../telemetry/logger.js';
import { loggedPaths } from './logged-paths.js';
import type { WebhookMetrics } from './metrics.js';
import type { AdmissionRequest } from './read-review.js';
import { hasActed } from './reply.js';

const MAX_LOGGED_LENGTH = 253;
const MAX_REASON_LENGTH = 1000;

/** The result of handling one request: the HTTP response, and what to record in the log and metrics. */
export interface HandledReview {
  status: number;
  body: string;
  outcome: 'allowed' | 'patched' | 'denied' | 'bad-request' | 'shed' | 'error';
  ruleResults?: RuleResult[];
  /** The error to log. It never quotes the request body. */
  problem?: string;
}

interface FinishedReview {
  phase: Phase;
  request?: AdmissionRequest;
  handled: HandledReview;
  durationMs: number;
}

/** Adds a finished review to the metrics. */
export function recordReviewMetrics(
  metrics: WebhookMetrics,
  ruleSet: RuleSet,
  finished: FinishedReview,
): void {
  const { phase, request, handled, durationMs } = finished;
  const target = request && ruleSet.targetFor({ group: request.kind.group ?? '', kind: request.kind.kind });
  metrics.reviews.inc({ phase, resource: target ? resourceName(target) : 'other', outcome: handled.outcome });
  metrics.reviewDuration.observe({ phase }, durationMs / 1000);
  for (const { rule, outcome } of handled.ruleResults ?? [])
    metrics.ruleOutcomes.inc({ rule: rule.name, outcome });
}

/** Logs a finished review in one line. The object's name is the only value from it that is logged. */
export function logReview(logger: Logger, { phase, request, handled, durationMs }: FinishedReview): void {
  const { outcome, problem, ruleResults = [] } = handled;
  const rules: Record<string, string> = {};
  for (const ruleResult of ruleResults)
    if (hasActed(ruleResult)) rules[ruleResult.rule.name] = ruleResult.outcome;
  const line = {
    phase,
    outcome,
    rules,
    paths: outcome === 'patched' ? loggedPaths(ruleResults) : undefined,
    reason: outcome === 'denied' ? denialReasonOf(ruleResults) : undefined,
    problem,
    durationMs: Math.round(durationMs * 100) / 100,
  };
  const level = outcome === 'error' ? 'error' : request ? 'info' : 'warn';
  logger[level](Object.assign(line, request && requestLogFields(request)), 'review');
}

/** Builds the logged reason from the denials' summaries. Their messages and the results' reasons quote values. */
function denialReasonOf(ruleResults: readonly RuleResult[]): string {
  const reasons = ruleResults.flatMap(({ rule, outcome, denial }) =>
    outcome === 'denied' && denial ? [`${rule.name}: ${denial.summary}`] : [],
  );
  return truncate(reasons.join('; '), MAX_REASON_LENGTH);
}

function requestLogFields(request: AdmissionRequest): object {
  const { uid, operation, resource, namespace, name, object, userInfo, dryRun } = request;
  return {
    uid,
    operation,
    resource: sanitizeForLog(
      resourceName({ group: resource?.group ?? '', resource: resource?.resource ?? '' }),
    ),
    namespace: sanitizeForLog(namespace),
    name: sanitizeForLog(name || nameOf(object)),
    user: sanitizeForLog(userInfo?.username),
    dryRun: dryRun ?? false,
  };
}

function sanitizeForLog(text = ''): string {
  return escapeControlChars(truncate(text, MAX_LOGGED_LENGTH));
}
