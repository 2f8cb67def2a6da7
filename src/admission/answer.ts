import type { RuleSet } from '../engine/rule-set.js';
import { runRules, type Step } from '../engine/run-rules.js';
import type { Phase } from '../kubernetes/install-names.js';
import { namespaceOf } from '../kubernetes/objects.js';
import type { Lookups } from '../rules/lookups.js';
import type { Write } from '../rules/rule.js';
import { isJudged, readReview, type AdmissionRequest } from './read-review.js';
import { isCertainlyPost } from './rename-safety.js';
import { buildReply, type AdmissionReply } from './reply.js';

export interface ReviewOptions {
  /** Both, unless given. */
  phases?: readonly Phase[];
  lookups?: Lookups;
  /** When lookups must have ended, in `performance.now()` milliseconds. */
  deadline?: number;
}

/** Answers the JSON text of an AdmissionReview. Bad input is an `InputError`, and no fault becomes a denial. */
export async function review(
  ruleSet: RuleSet,
  body: string,
  options: ReviewOptions = {},
): Promise<AdmissionReply> {
  return (await answer(ruleSet, readReview(body), options)).reply;
}

export async function answer(
  ruleSet: RuleSet,
  request: AdmissionRequest,
  { phases, lookups, deadline }: ReviewOptions,
): Promise<{ reply: AdmissionReply; steps: Step[] }> {
  if (!isJudged(request) || !request.object) return { reply: buildReply(request), steps: [] };
  const stored = request.operation === 'UPDATE' ? (request.oldObject ?? undefined) : undefined;
  const write: Write = {
    group: request.kind.group ?? '',
    version: request.kind.version,
    kind: request.kind.kind,
    namespace: request.namespace ?? namespaceOf(request.object),
    submitted: request.object,
    stored,
    canRename: !stored && isCertainlyPost(request),
    userGroups: request.userInfo?.groups ?? [],
    lookups,
    deadline,
  };
  const result = await runRules(ruleSet, write, { phases });
  return { reply: buildReply(request, result), steps: result.steps };
}
