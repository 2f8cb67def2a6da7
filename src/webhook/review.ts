import { ReportedError } from '../base/errors.js';
import type { JsonMap } from '../base/json.js';
import { applyEdits } from '../base/patch.js';
import { valueAt } from '../base/paths.js';
import { quote } from '../base/text.js';
import type { RuleResult } from '../engine/apply-rule.js';
import type { RuleSet } from '../engine/rule-set.js';
import { runRules } from '../engine/run-rules.js';
import { kindName, namespaceOf } from '../kubernetes/objects.js';
import { EPHEMERAL_CONTAINERS, EPHEMERAL_SUBRESOURCE } from '../kubernetes/pods.js';
import type { Lookups } from '../rules/framework/lookups.js';
import { namespaceFinder } from '../rules/framework/namespace.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import type { Write } from '../rules/framework/write.js';
import { writesMainResource, readReview, type AdmissionRequest } from './read-review.js';
import { isCertainlyPost } from './rename-safety.js';
import { buildReply, type AdmissionReply } from './reply.js';

/** Options for `review`. */
export interface ReviewOptions {
  /** The phases to run. Defaults to both. */
  phases?: readonly Phase[];
  lookups?: Lookups;
  /** The deadline for lookups, in `performance.now()` milliseconds. */
  deadline?: number;
  /** The namespace where kube-usher is installed. The API server does not call the webhook for that namespace. */
  installNamespace?: string;
  /** @internal The webhook entry that the API server called. */
  entry?: string;
}

/**
 * Thrown when a request is in a different API version than the rules are pinned to. The webhook's registration is at
 * fault, not the request.
 */
export class VersionError extends ReportedError {
  override name = 'VersionError';
}

/**
 * Runs the rules on the JSON text of an AdmissionReview, and returns the reply. Throws `InputError` for bad input.
 * Internal errors are thrown too, and never turned into a denial.
 */
export async function review(
  ruleSet: RuleSet,
  body: string,
  options: ReviewOptions = {},
): Promise<AdmissionReply> {
  return (await reviewRequest(ruleSet, readReview(body), options)).reply;
}

/** A reply, and the result of each rule. */
export interface ReviewResult {
  reply: AdmissionReply;
  ruleResults: RuleResult[];
}

/** Runs the rules on a parsed request. */
export async function reviewRequest(
  ruleSet: RuleSet,
  request: AdmissionRequest,
  options: ReviewOptions,
): Promise<ReviewResult> {
  const { phases = PHASES, installNamespace } = options;
  const stored = request.operation === 'UPDATE' ? (request.oldObject ?? undefined) : undefined;
  if (!request.object || !(writesMainResource(request) || stored))
    return { reply: buildReply(request), ruleResults: [] };
  const isDebug = request.subResource === EPHEMERAL_SUBRESOURCE;
  const submitted = stored && isDebug ? withEphemeralContainersOf(request.object, stored) : request.object;
  const write = writeFromRequest(request, submitted, stored, options);
  const result = await runRules(ruleSet, write, { phases, installNamespace });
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

/**
 * Returns the Pod that an update of its ephemeral containers will store. The API server drops all else of the request,
 * but only after mutation, so a user could send other labels or fields just to escape a rule.
 */
function withEphemeralContainersOf(submitted: JsonMap, stored: JsonMap): JsonMap {
  const applied = applyEdits(stored, [
    { path: EPHEMERAL_CONTAINERS, value: valueAt(submitted, EPHEMERAL_CONTAINERS) },
  ]);
  return 'object' in applied ? applied.object : stored;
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
    subresource: request.subResource,
    canRename: !stored && isCertainlyPost(request),
    userGroups: request.userInfo?.groups ?? [],
    lookups,
    deadline,
  };
}
