import { mapAt, stringAt, valueAt } from '../../base/paths.js';
import { hasStatusCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAll } from '../../cluster/pages.js';
import { nameOf } from '../../kubernetes/objects.js';
import { RULE_SETS, RULE_SETS_PATH } from '../../registration/names.js';
import type { Check } from './checks.js';

/** Returns a check that every RuleSet in the cluster is `Ready`. The installed rules show only those that were accepted. */
export function ruleSetCheck(client: ApiClient): Check {
  return {
    subject: RULE_SETS.resource,
    async *run() {
      const objects = await listAll(client, RULE_SETS_PATH).catch((error: unknown) => {
        if (hasStatusCode(error, 404)) return [];
        throw error;
      });
      for (const object of objects) {
        const ready = mapAt(object, ['status', 'conditions', 0]);
        const isCurrent = ready.observedGeneration === valueAt(object, ['metadata', 'generation']);
        if (isCurrent && ready.status === 'True') continue;
        const reason = isCurrent
          ? stringAt(ready, ['message']).replaceAll('\n', '; ')
          : 'the controller has not seen its newest version';
        yield { check: 'ruleset', message: `${nameOf(object)} is not Ready: ${reason}` };
      }
    },
  };
}
