import { ReportedError } from '../base/errors.js';
import type { JsonMap } from '../base/json.js';
import { quote } from '../base/text.js';
import type { RuleResult } from '../engine/apply-rule.js';
import type { RuleSet } from '../engine/rule-set.js';
import { runRules } from '../engine/run-rules.js';
import { phasesForSubresource } from '../engine/scope.js';
import { kindName, namespaceOf } from '../kubernetes/objects.js';
import type { Lookups } from '../rules/framework/lookups.js';
import { namespaceFinder } from '../rules/framework/namespace.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import type { Write } from '../rules/framework/write.js';
import { writesMainResource, readReview, type AdmissionRequest } from './read-review.js';
import { isCertainlyPost } from './rename-safety.js';
import { buildReply, type AdmissionReply } from './reply.js';

/** What `review` may be told beside the rules and the body. */
export interface ReviewOptions {
  /** Both, unless given. */
  phases?: readonly Phase[];
  lookups?: Lookups;
  /** When lookups must have ended, in `performance.now()` milliseconds. */
  deadline?: number;
  /** Where kube-usher is installed. The API server does not call it for that namespace. */
  installNamespace?: string;
  /** @internal The webhook entry that the API server called. */
  entry?: string;
}

/** The registration asks for another version than the rules are pinned to. Our fault, not the request's. */
export class VersionError extends ReportedError {
  override name = 'VersionError';
}

/** Answers the JSON text of an AdmissionReview. Bad input is an `InputError`, and no fault becomes a denial. */
export async function review(
  ruleSet: RuleSet,
  body: string,
  options: ReviewOptions = {},
): Promise<AdmissionReply> {
  return (await reviewRequest(ruleSet, readReview(body), options)).reply;
}

/** The reply to a request that has been read, and what each rule did. */
export async function reviewRequest(
  ruleSet: RuleSet,
  request: AdmissionRequest,
  options: ReviewOptions,
): Promise<{ reply: AdmissionReply; ruleResults: RuleResult[] }> {
  const { phases = PHASES, installNamespace } = options;
  const stored = request.operation === 'UPDATE' ? (request.oldObject ?? undefined) : undefined;
  if (!request.object || !(writesMainResource(request) || stored))
    return { reply: buildReply(request), ruleResults: [] };
  const write = writeFromRequest(request, request.object, stored, options);
  const evaluatedPhases = phasesForSubresource(request.subResource ?? '').filter((phase) =>
    phases.includes(phase),
  );
  const result = await runRules(ruleSet, write, { phases: evaluatedPhases, installNamespace });
  const versionMismatch = result.ruleResults.find(
    ({ rule, needsVersion }) => needsVersion && rule.mode === 'enforce',
  );
  if (versionMismatch) {
    throw new VersionError(
      `the rules for ${kindName(write)} are pinned to ${versionMismatch.needsVersion ?? ''}, and the request is in ${quote(write.version)}; the registration must be made from the same rules`,
    );
  }
  return { reply: buildReply(request, result), ruleResults: result.ruleResults };
}

function writeFromRequest(
  request: AdmissionRequest,
  submitted: JsonMap,
  stored: JsonMap | undefined,
  { lookups, deadline, entry }: ReviewOptions,
): Write {
  const namespace = request.namespace ?? namespaceOf(submitted);
  return {
    group: request.kind.group ?? '',
    version: request.kind.version,
    kind: request.kind.kind,
    namespace,
    findNamespace: namespaceFinder(namespace, lookups, deadline),
    entry,
    user: request.userInfo?.username ?? '',
    submitted,
    stored,
    canRename: !stored && isCertainlyPost(request),
    userGroups: request.userInfo?.groups ?? [],
    lookups,
    deadline,
  };
}
