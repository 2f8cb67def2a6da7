import { setTimeout as sleep } from 'node:timers/promises';
import { ReportedError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { hasStatusCode, ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { objectPath, type ServedResource } from '../../cluster/discovery.js';
import { nameOf, namespaceOf, RESOURCE_VERSION, resourceName } from '../../kubernetes/objects.js';
import { listStoredPages } from '../list-stored-pages.js';
import { createAssessor, MANAGED_FIELDS_RULE_NAME, type Assessment, type AssessOptions } from './assess.js';
import { releaseOwnershipPatch } from './ownership.js';

/** A `pending` finding is one that `--apply` would fix. A `reported` finding is one that it would not. */
export type FindingStatus = 'pending' | 'fixed' | 'failed' | 'reported';

/** One rule's issues with one object, and whether they were fixed. */
export interface Finding {
  rule: string;
  resource: string;
  namespace: string;
  name: string;
  status: FindingStatus;
  details: string[];
}

/** Options for `visitObjects`: which namespace to list, and whether to patch objects that do not conform. */
export interface VisitOptions extends AssessOptions {
  /** The only namespace to visit. Defaults to all namespaces. */
  namespace?: string;
  apply: boolean;
  /** The maximum number of objects to change per second. */
  qps: number;
  /** Stops the visits. An object that is being patched is finished first. */
  signal: AbortSignal;
}

/** The findings for one stored object, and the progress through its resource. */
export interface Visit {
  findings: Finding[];
  /** The number of this resource's objects visited so far. `total` is the current estimate of all of them. */
  seen: number;
  total: number;
}

/**
 * The most patch attempts in a row: enough for a few conflicts, and for settings that take two writes (`dropOwner`).
 */
const MAX_ROUNDS = 8;

/**
 * Assesses every stored object of a resource, and with `apply` patches it. No progress is saved, so it is safe to stop
 * and run again.
 */
export async function* visitObjects(
  client: ApiClient,
  served: ServedResource,
  options: VisitOptions,
): AsyncGenerator<Visit> {
  const assess = createAssessor(client, options);
  const throttle = rateLimiter(options.qps, options.signal);

  /**
   * Patches an object until the rules want no more changes, then removes our `managedFields` entry. Each round's issues
   * are added to `accumulated`.
   */
  async function repair(original: JsonMap, accumulated: Assessment): Promise<void> {
    const path = objectPath(served, namespaceOf(original), nameOf(original));
    let object: JsonMap | undefined = original;
    try {
      for (let round = 0, { patch } = accumulated; patch.length > 0; round++) {
        const next: JsonMap | undefined = await patchOrReread(client, path, object, patch, round);
        if (!(object = next)) return;
        const assessment = await assess(object);
        accumulated.issues.push(...assessment.issues.filter(({ rule }) => rule !== MANAGED_FIELDS_RULE_NAME));
        patch = assessment.patch;
      }
    } finally {
      for (let round = 0; object && releaseOwnershipPatch(object).length > 0; round++)
        object = await patchOrReread(client, path, object, releaseOwnershipPatch(object), round);
    }
  }

  async function visit(object: JsonMap): Promise<Finding[]> {
    const assessment = await assess(object);
    if (!options.apply || !assessment.issues.some(({ fixable }) => fixable))
      return findingsOf(served, object, assessment, 'pending');
    await throttle();
    try {
      await repair(object, assessment);
      return findingsOf(served, object, assessment, 'fixed');
    } catch (error) {
      if (!(error instanceof ReportedError)) throw error;
      return findingsOf(served, object, assessment, 'failed', error.message);
    }
  }

  let seen = 0;
  for await (const { items, remaining = 0 } of listStoredPages(
    client.withSignal(options.signal),
    served,
    options.namespace,
  )) {
    const total = seen + items.length + remaining;
    for (const object of items) {
      options.signal.throwIfAborted();
      yield { findings: await visit(object), seen: ++seen, total };
    }
  }
}

function resourceVersionOf(object: JsonMap): string {
  return stringAt(object, RESOURCE_VERSION);
}

/**
 * Patches an object and returns the result. If another client wrote first, it returns the current object instead.
 * Returns `undefined` if the object was deleted.
 */
async function patchOrReread(
  client: ApiClient,
  path: string,
  object: JsonMap,
  patch: Assessment['patch'],
  round: number,
): Promise<JsonMap | undefined> {
  if (round === MAX_ROUNDS)
    throw new ReportedError(`still changing after ${MAX_ROUNDS} tries; is a controller undoing the patch?`);
  const next = await ignoreNotFound(
    client.patch(path, object, patch).catch(async (error: unknown) => {
      // A patch that does not apply to the current object gets a 422, before its resourceVersion is compared.
      if (!hasStatusCode(error, 409, 422)) throw error;
      const current = await client.get(path);
      if (resourceVersionOf(current) === resourceVersionOf(object)) throw error;
      return current;
    }),
  );
  if (next && resourceVersionOf(next) === resourceVersionOf(object))
    throw new ReportedError('the API server dropped the change; see kube-usher check --cluster');
  return next;
}

function findingsOf(
  served: ServedResource,
  object: JsonMap,
  { issues }: Assessment,
  fixableStatus: FindingStatus,
  failure?: string,
): Finding[] {
  const findings = new Map<string, Finding>();
  for (const { rule, detail, fixable } of issues) {
    const status = fixable ? fixableStatus : 'reported';
    const details = status === 'failed' && failure !== undefined ? [failure] : [];
    const finding = findings.get(`${status} ${rule}`) ?? {
      rule,
      resource: resourceName(served),
      namespace: namespaceOf(object),
      name: nameOf(object),
      status,
      details,
    };
    if (!finding.details.includes(detail)) finding.details.push(detail);
    findings.set(`${status} ${rule}`, finding);
  }
  return [...findings.values()];
}

function rateLimiter(perSecond: number, signal: AbortSignal): () => Promise<void> {
  let nextAt = 0;
  return async () => {
    const now = performance.now();
    const waitMs = nextAt - now;
    nextAt = Math.max(nextAt, now) + 1000 / perSecond;
    if (waitMs > 0) await sleep(waitMs, undefined, { signal });
  };
}
