import type { JsonMap } from '../../base/json.js';
import type { Placement } from '../policies/in-process.js';
import type { CallCondition } from './conditions.js';
import type { WebhookEntry } from './entries.js';

/** How some rules are shared between the API server's policies and the webhook. */
export interface Division {
  /** Policies and their bindings. */
  policies: JsonMap[];
  /** The entries for which the webhook is still called, and when. */
  calls: { entry: WebhookEntry; condition: CallCondition }[];
  placements: Placement[];
}
