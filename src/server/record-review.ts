import type { AdmissionRequest } from '../admission/read-review.js';
import { hasActed } from '../admission/reply.js';
import type { RuleSet } from '../engine/rule-set.js';
import type { Step } from '../engine/run-rules.js';
import type { Phase } from '../kubernetes/install-names.js';
import { nameOf, resourceName } from '../kubernetes/objects.js';
import { shorten } from '../kubernetes/text.js';
import type { Logger } from '../telemetry/logger.js';
import type { Metrics } from '../telemetry/metrics.js';

const MAX_LOGGED_LENGTH = 253;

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

/** Counts a review and logs its one line. */
export function recordReview(
  ruleSet: RuleSet,
  { logger, metrics }: { logger?: Logger; metrics?: Metrics },
  { phase, request, handled, durationMs }: Finished,
): void {
  const { outcome, problem, steps = [] } = handled;
  const target = request && ruleSet.targetFor({ group: request.kind.group ?? '', kind: request.kind.kind });
  if (metrics) {
    metrics.reviews.inc({ phase, resource: target ? resourceName(target) : 'other', outcome });
    metrics.reviewDuration.observe({ phase }, durationMs / 1000);
    for (const step of steps) metrics.ruleOutcomes.inc({ rule: step.rule.name, outcome: step.outcome });
  }
  if (!logger) return;
  const rules: Record<string, string> = {};
  for (const step of steps) if (hasActed(step)) rules[step.rule.name] = step.outcome;
  const { group = '', resource = '' } = request?.resource ?? {};
  const line = {
    phase,
    uid: request?.uid,
    operation: request?.operation,
    resource: request && loggable(resourceName({ group, resource })),
    namespace: request && loggable(request.namespace),
    name: request && loggable(request.name || nameOf(request.object)),
    rules,
    outcome,
    problem,
    durationMs: Math.round(durationMs * 100) / 100,
  };
  logger[outcome === 'error' ? 'error' : request ? 'info' : 'warn'](line, 'review');
}

function loggable(text = ''): string {
  return shorten(text, MAX_LOGGED_LENGTH);
}
