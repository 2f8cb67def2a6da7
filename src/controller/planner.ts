import { setImmediate as nextLoopIteration } from 'node:timers/promises';
import { stringifyJson } from '../base/json-text.js';
import type { RuleSet } from '../engine/rule-set.js';
import type { Webhook } from '../kubernetes/wire.js';
import { mergePlans, type AdmissionPlan } from '../registration/admission-plan.js';
import { RULE_SET_WEBHOOK, RULE_SETS } from '../registration/names.js';
import {
  CALL_SETTINGS,
  clientConfigFor,
  planPhase,
  webhooksFor,
  type RegistrationOptions,
} from '../registration/registration.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import { PROBE_CONDITION } from './probe.js';

/** The `webhooks` of our two configurations, with no `caBundle`. */
export type Registration = Record<Phase, Webhook[]>;

/**
 * Turns rules into webhooks. Writing call conditions is the slowest part of a change, so those of a resource whose rules
 * did not change are reused.
 */
export class Planner {
  #plans = new Map<string, AdmissionPlan>();
  #last?: { revision: string; registration: Registration };

  constructor(private readonly namespace: string) {}

  /** Returns the webhooks for one revision of the rules, and the one that checks RuleSets. */
  async registrationFor(revision: string, ruleSet: RuleSet): Promise<Registration> {
    if (this.#last?.revision === revision) return this.#last.registration;
    const options = { namespace: this.namespace, revision };
    const plans = new Map<string, AdmissionPlan>();
    for (const phase of PHASES)
      for (const { rules, ...resource } of ruleSet.targets) {
        const key = stringifyJson([
          phase,
          resource,
          rules.filter((rule) => rule.phase === phase).map(({ source }) => source),
        ]);
        // Planning blocks the thread, so let waiting reviews through before each part.
        await nextLoopIteration();
        plans.set(key, this.#plans.get(key) ?? planPhase({ ...resource, rules }, phase, options));
      }
    const plan = mergePlans([...plans.values()]);
    const registration = {
      mutate: webhooksFor(plan, 'mutate', options),
      validate: [...webhooksFor(plan, 'validate', options), ruleSetWebhook(options)],
    };
    [this.#plans, this.#last] = [plans, { revision, registration }];
    return registration;
  }
}

function ruleSetWebhook(options: RegistrationOptions): Webhook {
  const { group, version, resource } = RULE_SETS;
  return {
    name: RULE_SET_WEBHOOK,
    clientConfig: clientConfigFor('validate', undefined, options),
    rules: [
      {
        apiGroups: [group],
        apiVersions: [version],
        resources: [resource, `${resource}/status`],
        operations: ['CREATE', 'UPDATE'],
        scope: '*',
      },
    ],
    matchPolicy: 'Equivalent',
    namespaceSelector: {},
    matchConditions: [PROBE_CONDITION],
    // A RuleSet must be open to repair while the pods are down.
    failurePolicy: 'Ignore',
    ...CALL_SETTINGS,
  };
}
