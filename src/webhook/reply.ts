import { stringifyJson } from '../base/json-text.js';
import { formatPath } from '../base/paths.js';
import { quote, truncate } from '../base/text.js';
import type { RuleResult } from '../engine/apply-rule.js';
import type { RunResult } from '../engine/run-rules.js';
import { hexDigest } from '../kubernetes/names.js';
import { kindName, nameOf } from '../kubernetes/objects.js';
import type { Denial } from '../rules/framework/verdict.js';
import { REVIEW_TYPE_META, type AdmissionRequest } from './read-review.js';
import { responseWarnings } from './warnings.js';

/** The `response` of an AdmissionReview. */
export interface AdmissionResponse {
  uid: string;
  allowed: boolean;
  status?: {
    status: 'Failure';
    code: 403 | 422;
    reason: 'Forbidden' | 'Invalid';
    message: string;
    details?: object;
  };
  patchType?: 'JSONPatch';
  /** Base64 of an RFC 6902 patch. */
  patch?: string;
  warnings?: string[];
  auditAnnotations?: Record<string, string>;
}

/** The AdmissionReview that is sent back to the API server. */
export type AdmissionReply = typeof REVIEW_TYPE_META & { response: AdmissionResponse };

const MAX_AUDIT_LENGTH = 1024;

/** Builds the reply to a request. Every reply is built here. Without a result, the request is allowed unchanged. */
export function buildReply(request: AdmissionRequest, result: Partial<RunResult> = {}): AdmissionReply {
  const { denial, patch = [], ruleResults = [] } = result;
  const response: AdmissionResponse = { uid: request.uid, allowed: !denial };
  if (denial) response.status = statusOf(denial, request);
  if (patch.length > 0) {
    response.patchType = 'JSONPatch';
    response.patch = Buffer.from(stringifyJson(patch)).toString('base64');
  }
  // A denied request is not patched, so do not report the rules that would have patched it.
  const reported = denial ? ruleResults.filter(({ outcome }) => outcome !== 'patched') : ruleResults;
  if (reported.some(({ warnings }) => warnings.length > 0)) response.warnings = responseWarnings(reported);
  for (const ruleResult of reported) {
    if (!hasActed(ruleResult)) continue;
    const [key, value] = auditAnnotation(ruleResult);
    (response.auditAnnotations ??= {})[key] = value;
  }
  return { apiVersion: REVIEW_TYPE_META.apiVersion, kind: REVIEW_TYPE_META.kind, response };
}

/** Checks whether a rule changed or denied the write, or would have if it were not in warn mode. */
export function hasActed({ outcome }: RuleResult): boolean {
  return outcome !== 'skipped' && outcome !== 'unchanged';
}

function statusOf({ message, causes }: Denial, request: AdmissionRequest): AdmissionResponse['status'] {
  if (!causes) return { status: 'Failure', code: 403, reason: 'Forbidden', message };
  const { group = '', kind } = request.kind;
  const name = truncate(nameOf(request.object), 253);
  return {
    status: 'Failure',
    code: 422,
    reason: 'Invalid',
    message: `${kindName({ group, kind })} ${quote(name)} is invalid: ${causes.length > 1 ? `[${message}]` : message}`,
    details: {
      group,
      kind,
      name,
      causes: causes.map((cause) => ({ reason: 'FieldValueInvalid', ...cause })),
    },
  };
}

/**
 * Returns the key and value of a rule's audit annotation, which names the edited paths but never their values. The API
 * server does not let a key's value change on reinvocation, so the key ends in a hash of the value.
 */
function auditAnnotation({ rule, outcome, edits }: RuleResult): [string, string] {
  const paths = edits.map(({ path }) => formatPath(path)).join(', ');
  const value = truncate(paths === '' ? outcome : `${outcome} ${paths}`, MAX_AUDIT_LENGTH);
  return [`${rule.name.slice(0, 56)}.${hexDigest('sha256', value).slice(0, 6)}`, value];
}
