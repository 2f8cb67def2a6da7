import type { JsonMap } from '../../base/json.js';
import { listAt, stringAt, valueAt } from '../../base/paths.js';
import { isTerminating } from '../../kubernetes/objects.js';

/** How an object can be doing. */
export const STATUSES = ['ready', 'not-ready', 'suspended', 'terminating', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

/** How an object is doing, by the conventions that most kinds follow. */
export function statusOf(object: JsonMap): Status {
  if (isTerminating(object)) return 'terminating';
  if (['suspend', 'paused'].some((key) => valueAt(object, ['spec', key]) === true)) return 'suspended';
  const conditions = listAt(object, ['status', 'conditions']);
  const ofType = (type: string): unknown => conditions.find((each) => stringAt(each, ['type']) === type);
  const condition = (ofType('Ready') ?? ofType('Available')) as JsonMap | undefined;
  if (!condition) return 'unknown';
  return condition.status === 'True' ? 'ready' : 'not-ready';
}
