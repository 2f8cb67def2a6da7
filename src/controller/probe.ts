import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonMap } from '../base/json.js';
import { APP_NAME } from '../base/product.js';
import { hasStatusCode } from '../cluster/api-error.js';
import { nameOf } from '../kubernetes/objects.js';
import { RULE_SETS_PATH } from '../registration/names.js';
import type { AdmissionRequest } from '../webhook/read-review.js';
import { buildReply, type AdmissionReply } from '../webhook/reply.js';
import type { ControllerContext } from './context.js';

// A stored registration is not yet one that works: the API server must load it, trust our certificate and reach a pod.
// To test all three, the leader makes a dry run of an update to a RuleSet's status. A replica denies it, with the
// revision that it was called for.

/** The match condition of the RuleSet webhook. Of all updates to a status, only a probe calls it. */
export const PROBE_CONDITION = {
  name: 'rules-or-probe',
  expression: `!has(request.subResource) || request.dryRun && has(request.options.fieldManager) && request.options.fieldManager == "${APP_NAME}"`,
};

const MAX_PROBE_MS = 2000;
const RETRY_MS = 20;

function probeMessage(revision: string): string {
  return `this is a probe, answered by ${revision}`;
}

/** Answers a probe. `revision` is the one that the API server called, if this replica has it. */
export function probeReply(request: AdmissionRequest, revision = 'other rules'): AdmissionReply {
  return buildReply(request, { denial: { message: probeMessage(revision), summary: 'a probe' } });
}

/** Checks whether the API server calls a revision, within a short time. `object` is any stored RuleSet. */
export async function isCalled(
  { client }: ControllerContext,
  revision: string,
  object: JsonMap,
): Promise<boolean> {
  const path = `${RULE_SETS_PATH}/${nameOf(object)}/status`;
  const giveUpAt = performance.now() + MAX_PROBE_MS;
  while (performance.now() < giveUpAt) {
    try {
      await client.patch(path, object, [], { dryRun: 'All' });
    } catch (error) {
      if (!hasStatusCode(error, 403) || !error.message.includes(probeMessage(''))) throw error;
      if (error.message.includes(probeMessage(revision))) return true;
    }
    await sleep(RETRY_MS);
  }
  return false;
}
