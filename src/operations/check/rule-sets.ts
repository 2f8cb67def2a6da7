import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAll } from '../../cluster/pages.js';
import { nameOf } from '../../kubernetes/objects.js';
import { RULE_SETS, RULE_SETS_PATH } from '../../registration/names.js';
import { isObserved, isReady, readyConditionOf } from '../../registration/ready-condition.js';
import type { Check } from './checks.js';

/** Returns a check that every RuleSet in the cluster is `Ready`. The installed rules show only those that were accepted. */
export function ruleSetCheck(client: ApiClient): Check {
  return {
    subject: RULE_SETS.resource,
    async *run() {
      const objects = (await ignoreNotFound(listAll(client, RULE_SETS_PATH))) ?? [];
      for (const object of objects) {
        if (isReady(object)) continue;
        const reason = isObserved(object)
          ? (readyConditionOf(object).message ?? '').replaceAll('\n', '; ')
          : 'the controller has not seen its newest version';
        yield { check: 'ruleset', message: `${nameOf(object)} is not Ready: ${reason}` };
      }
    },
  };
}
