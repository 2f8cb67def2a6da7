import { printable, shorten } from '../base/text.js';
import type { Step } from '../engine/carry-out.js';
import type { RuleSet } from '../engine/rule-set.js';
import { nameOf, resourceName } from '../kubernetes/objects.js';
import type { Phase } from '../rules/phase.js';
import type { Logger } from '../telemetry/logger.js';
import { loggedPaths } from './logged-paths.js';
import type { WebhookMetrics } from './metrics.js';
import type { AdmissionRequest } from './read-review.js';
import { hasActed } from './reply.js';

const MAX_LOGGED_LENGTH = 253;
const MAX_REASON_LENGTH = 1000;

/** What became of one request. */
export interface Handled {
  status: number;
  body: string;
  outcome: 'allowed' | 'patched' | 'denied' | 'bad-request' | 'shed' | 'error';
  steps?: Step[];
  /** For the log. It holds nothing of the body. */
  problem?: string;
}

interface Finished {
  phase: Phase;
  request?: AdmissionRequest;
  handled: Handled;
  durationMs: number;
}

/** Adds a finished review to the metrics. */
export function countReview(metrics: WebhookMetrics, ruleSet: RuleSet, finished: Finished): void {
  const { phase, request, handled, durationMs } = finished;
  const target = request && ruleSet.targetFor({ group: request.kind.group ?? '', kind: request.kind.kind });
  metrics.reviews.inc({ phase, resource: target ? resourceName(target) : 'other', outcome: handled.outcome });
  metrics.reviewDuration.observe({ phase }, durationMs / 1000);
  for (const { rule, outcome } of handled.steps ?? []) metrics.ruleOutcomes.inc({ rule: rule.name, outcome });
}

/** Logs a finished review in one line, with no value of its objects but their name. */
export function logReview(logger: Logger, { phase, request, handled, durationMs }: Finished): void {
  const { outcome, problem, steps = [] } = handled;
  const rules: Record<string, string> = {};
  for (const step of steps) if (hasActed(step)) rules[step.rule.name] = step.outcome;
  const line = {
    phase,
    outcome,
    rules,
    paths: outcome === 'patched' ? loggedPaths(steps) : undefined,
    reason: outcome === 'denied' ? reasonOf(steps) : undefined,
    problem,
    durationMs: Math.round(durationMs * 100) / 100,
  };
  const level = outcome === 'error' ? 'error' : request ? 'info' : 'warn';
  logger[level](Object.assign(line, request && identify(request)), 'review');
}

/** From the denials' summaries, since their messages and the steps' reasons quote values. */
function reasonOf(steps: readonly Step[]): string {
  const reasons = steps.flatMap(({ rule, outcome, denial }) =>
    outcome === 'denied' && denial ? [`${rule.name}: ${denial.summary}`] : [],
  );
  return shorten(reasons.join('; '), MAX_REASON_LENGTH);
}

function identify(request: AdmissionRequest): object {
  const { uid, operation, resource, namespace, name, object, userInfo, dryRun } = request;
  return {
    uid,
    operation,
    resource: loggable(resourceName({ group: resource?.group ?? '', resource: resource?.resource ?? '' })),
    namespace: loggable(namespace),
    name: loggable(name || nameOf(object)),
    user: loggable(userInfo?.username),
    dryRun: dryRun ?? false,
  };
}

function loggable(text = ''): string {
  return printable(shorten(text, MAX_LOGGED_LENGTH));
}
