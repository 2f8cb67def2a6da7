import type { KubernetesObject } from '@kubernetes/client-node';
import type { Placement } from './in-process.js';
import { callCondition, type PolicyCoverage, type CallCondition } from './conditions.js';
import { neighboursOf, type WebhookEntry } from './entries.js';

/** How a set of rules is split between admission policies and the webhook. */
export interface AdmissionPlan {
  /** Policies and their bindings. */
  policies: KubernetesObject[];
  /** The entries for which the API server calls the webhook, each with its match conditions. */
  calls: { entry: WebhookEntry; condition: CallCondition }[];
  placements: Placement[];
}

/** Concatenates several admission plans, in order. */
export function mergePlans(parts: readonly AdmissionPlan[]): AdmissionPlan {
  return {
    policies: parts.flatMap(({ policies }) => policies),
    calls: parts.flatMap(({ calls }) => calls),
    placements: parts.flatMap(({ placements }) => placements),
  };
}

/** Pairs each of a resource's entries in one phase with the condition under which it calls the webhook. */
export function callsFor(
  entries: readonly WebhookEntry[],
  coverage?: PolicyCoverage,
): AdmissionPlan['calls'] {
  return entries.map((entry) => ({
    entry,
    condition: callCondition(entry.rules, entry, { neighbours: neighboursOf(entry, entries), coverage }),
  }));
}
