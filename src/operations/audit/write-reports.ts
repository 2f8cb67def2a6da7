import { InputError } from '../../base/errors.js';
import { deepEqual, type JsonMap } from '../../base/json.js';
import { groupBy } from '../../base/multimap.js';
import { applyEdits, type Edit } from '../../base/patch.js';
import { valueAt } from '../../base/paths.js';
import { APP_NAME } from '../../base/product.js';
import { ApiError, ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import {
  apiVersionOf,
  collectionPath,
  discoverResource,
  objectPath,
  type ServedResource,
} from '../../cluster/discovery.js';
import { ANNOTATIONS, nameOf, namespaceOf } from '../../kubernetes/objects.js';
import { listStoredPages } from '../list-stored-pages.js';
import type { ClusterAudit } from './audit.js';
import { OMITTED_RESULTS, reportContent, type ReportContent } from './report-content.js';

/** How many reports were written, were already right, and were removed, and the results that did not fit them. */
export interface ReportTally {
  written: number;
  unchanged: number;
  removed: number;
  omitted: number;
  errors: string[];
}

const OPEN_REPORTS = { group: 'openreports.io', version: 'v1alpha1' };
const MANAGED_BY = 'app.kubernetes.io/managed-by';
const CONTENT_FIELDS = ['source', 'summary', 'results', 'configuration'];

/**
 * Makes our reports agree with a complete audit: one Report in each namespace that has findings, and one ClusterReport if
 * cluster-scoped objects have any. With `namespace`, no other report is touched. One that fails does not stop the others.
 */
export async function writeReports(
  client: ApiClient,
  audit: ClusterAudit,
  namespace?: string,
): Promise<ReportTally> {
  const tally: ReportTally = { written: 0, unchanged: 0, removed: 0, omitted: 0, errors: [] };
  const rules = new Map(audit.rules.map((rule) => [rule.name, rule]));
  const pending = new Map(
    groupBy(audit.objects, (object) => object.namespace).map((same) => [same[0].namespace, same]),
  );

  async function update(served: ServedResource, where: string, stored?: JsonMap): Promise<void> {
    const objects = pending.get(where);
    pending.delete(where);
    const content = objects && reportContent(objects, rules);
    try {
      tally[await writeReport(client, served, where, content, stored)]++;
      tally.omitted += content?.omitted ?? 0;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A namespace that is being deleted takes no new objects, and needs no report.
      if (valueAt(error.status, ['details', 'causes', 0, 'reason']) !== 'NamespaceTerminating')
        tally.errors.push(`the ${served.kind}${where && ` in ${where}`}: ${error.message}`);
    }
  }

  for (const kind of namespace === undefined ? ['Report', 'ClusterReport'] : ['Report']) {
    const served = await discoverResource(client, {
      ...OPEN_REPORTS,
      kind,
      resource: `${kind.toLowerCase()}s`,
    });
    if (!served)
      throw new InputError(
        `the cluster does not serve ${kind}.${OPEN_REPORTS.group}; install the CRDs of OpenReports`,
      );
    for await (const { items } of listStoredPages(client, served, namespace, `${MANAGED_BY}=${APP_NAME}`))
      for (const stored of items)
        if (nameOf(stored) === APP_NAME) await update(served, namespaceOf(stored), stored);
    for (const where of pending.keys()) if (served.namespaced === (where !== '')) await update(served, where);
  }
  return tally;
}

/** Creates, patches or deletes one report, unless it already has the content. */
async function writeReport(
  client: ApiClient,
  served: ServedResource,
  namespace: string,
  content: ReportContent | undefined,
  stored?: JsonMap,
): Promise<'written' | 'unchanged' | 'removed'> {
  const path = objectPath(served, namespace, APP_NAME);
  const metadata = { name: APP_NAME, labels: { [MANAGED_BY]: APP_NAME } };
  const base = stored ?? { apiVersion: apiVersionOf(served), kind: served.kind, metadata };
  if (!content) {
    await ignoreNotFound(client.delete(path, base));
    return 'removed';
  }
  const edits: Edit[] = [
    ...CONTENT_FIELDS.map((field) => ({ path: [field], value: content.fields[field] })),
    {
      path: [...ANNOTATIONS, OMITTED_RESULTS],
      value: content.omitted > 0 ? String(content.omitted) : undefined,
    },
  ].filter((edit) => !deepEqual(edit.value, valueAt(base, edit.path)));
  const edited = applyEdits(base, edits);
  if (edits.length === 0 || 'blocked' in edited) return 'unchanged';
  await (stored
    ? client.patch(path, stored, edited.patch)
    : client.post(collectionPath(served, namespace), edited.object));
  return 'written';
}
