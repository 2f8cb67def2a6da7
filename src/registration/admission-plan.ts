import type { KubernetesObject } from '@kubernetes/client-node';
import type { Placement } from './in-process.js';
import { callCondition, type Backstop, type CallCondition } from './conditions.js';
import { neighboursOf, type WebhookEntry } from './entries.js';

/** How some rules are shared between the API server's policies and the webhook. */
export interface AdmissionPlan {
  /** Policies and their bindings. */
  policies: KubernetesObject[];
  /** The entries for which the webhook is still called, and when. */
  calls: { entry: WebhookEntry; condition: CallCondition }[];
  placements: Placement[];
}

/** Several divisions as one, in their order. */
export function mergePlans(parts: readonly AdmissionPlan[]): AdmissionPlan {
  return {
    policies: parts.flatMap(({ policies }) => policies),
    calls: parts.flatMap(({ calls }) => calls),
    placements: parts.flatMap(({ placements }) => placements),
  };
}

/** A call for each of the entries that a resource has in one phase. */
export function callsFor(entries: readonly WebhookEntry[], backstop?: Backstop): AdmissionPlan['calls'] {
  return entries.map((entry) => ({
    entry,
    condition: callCondition(entry.rules, entry, { neighbours: neighboursOf(entry, entries), backstop }),
  }));
}
