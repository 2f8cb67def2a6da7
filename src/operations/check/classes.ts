import { formatPath } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { findServed, type ServedResource } from '../../cluster/discovery.js';
import type { Rule } from '../../engine/rule.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import type { WatchSpec } from '../../rules/framework/lookups.js';
import { formatSelector } from '../../kubernetes/selector-text.js';
import type { SubjectAccessReview } from '../../kubernetes/wire.js';
import { AGGREGATE_TO_CLASSES } from '../../registration/app.js';
import { WEBHOOK_APP } from '../../registration/names.js';
import type { Catalog } from './catalog.js';
import type { Check, Problem } from './checks.js';
import { schemaInspector } from './schema-inspector.js';

// The part of `kube-usher check` for `selectClass` rules. A class is an object that such a rule picks for a claim, as a
// StorageClass is for a PersistentVolumeClaim. A rule lists its class kinds, or selects them by the labels of their
// CRDs.

/** The cluster and namespace of the webhook server, whose ServiceAccount must be able to read the classes. */
interface InstallLocation {
  client: ApiClient;
  namespace: string;
}

/**
 * Returns a check of each rule's class kinds against the `catalog`: the resources and schemas of a cluster, or of CRD
 * files. A rule with no class kinds passes. With `install`, RBAC is checked too.
 */
export function classChecks(catalog: Catalog, ruleSet: RuleSet, install?: InstallLocation): Check[] {
  return ruleSet.rules.map((rule) => ({
    subject: rule.name,
    run: () => checkClasses(catalog, rule, install),
  }));
}

/**
 * Checks a rule's class kinds. Absent kinds are reported only if all are absent, since a rule may list kinds from
 * several operators, of which a cluster runs only some.
 */
async function* checkClasses(
  catalog: Catalog,
  { watches = [] }: Rule,
  install?: InstallLocation,
): AsyncGenerator<Problem> {
  const listed = watches.filter(({ group, kindSelectors }) => group !== '' && !kindSelectors);
  const [selector] = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
  const served = await Promise.all(
    listed.map(async (watch) =>
      findServed(
        await catalog.discoverGroup(watch.group),
        ({ resource }) => resource === watch.resource,
        watch.version,
      ),
    ),
  );
  const selected = selector ? await catalog.selectedKinds(selector) : [];

  const absent = [
    ...(listed.length > 0 ? [`${catalog.messages.noneServed} ${listed.map(resourceName).join(', ')}`] : []),
    ...(selector ? [`no CRD matches ${formatSelector(selector.requirements)}`] : []),
  ];
  if (absent.length > 0 && !served.some(Boolean) && selected.length === 0)
    yield { check: 'classes', message: absent.join(', and ') };
  for (const [index, watch] of listed.entries()) yield* checkWherePaths(catalog, watch, served[index]);
  if (install) yield* checkSelectedKindAccess(install, selected);
}

/**
 * Reports each field that a class kind's `where` conditions read, but that its schema lacks. The watch's `keepFields`
 * are exactly those fields.
 */
async function* checkWherePaths(
  catalog: Catalog,
  { keepFields = [] }: WatchSpec,
  served?: ServedResource,
): AsyncGenerator<Problem> {
  if (!served || keepFields.length === 0) return;
  const schema = await catalog.readSchema(served);
  const inspector = schema && schemaInspector(schema);
  for (const path of keepFields) {
    const reason = inspector?.whyUnknownField(path);
    if (reason !== undefined)
      yield {
        check: 'schema',
        message: `in ${resourceName(served)}, what "where" reads is never stored: ${formatPath(path)}: ${reason}`,
      };
  }
}

/**
 * Checks that the server's ServiceAccount may list and watch the kinds selected by CRD label. The install itself grants
 * the listed kinds. The check is skipped if that account does not exist, since the identity of a server outside the
 * cluster is unknown.
 */
async function* checkSelectedKindAccess(
  { client, namespace }: InstallLocation,
  kinds: Resource[],
): AsyncGenerator<Problem> {
  const { name } = WEBHOOK_APP;
  const serviceAccountPath = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}`;
  if (kinds.length === 0 || !(await ignoreNotFound(client.get(serviceAccountPath)))) return;
  const isAllowed = async (verb: string, { group, resource }: Resource): Promise<boolean> => {
    const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
    const review = await client.post<SubjectAccessReview>(path, {
      spec: {
        user: `system:serviceaccount:${namespace}:${name}`,
        groups: ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'],
        resourceAttributes: { verb, group, resource },
      },
    });
    return review.status?.allowed === true;
  };
  for (const kind of kinds) {
    if ((await isAllowed('list', kind)) && (await isAllowed('watch', kind))) continue;
    yield {
      check: 'class-access',
      message: `the server may not list and watch ${resourceName(kind)}, so its claims get 503; grant both in a ClusterRole labelled ${AGGREGATE_TO_CLASSES}: "true"`,
    };
  }
}
