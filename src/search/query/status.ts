import type { JsonMap } from '../../base/json.js';
import { listAt, stringAt, valueAt } from '../../base/paths.js';
import { isTerminating } from '../../kubernetes/objects.js';

/** The summary statuses that a query can filter and count by. */
export const STATUSES = ['ready', 'not-ready', 'suspended', 'terminating', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

/**
 * Derives an object's summary status from common conventions: `deletionTimestamp`, `spec.suspend` or `spec.paused`, and
 * the `Ready` or else the `Available` condition.
 */
export function statusOf(object: JsonMap): Status {
  if (isTerminating(object)) return 'terminating';
  if (['suspend', 'paused'].some((key) => valueAt(object, ['spec', key]) === true)) return 'suspended';
  const conditions = listAt(object, ['status', 'conditions']);
  const ofType = (type: string): unknown => conditions.find((each) => stringAt(each, ['type']) === type);
  const condition = (ofType('Ready') ?? ofType('Available')) as JsonMap | undefined;
  if (!condition) return 'unknown';
  return condition.status === 'True' ? 'ready' : 'not-ready';
}
