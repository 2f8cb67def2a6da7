import { hasStatusCode } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { discoverGroup, groupVersionPath, type DiscoveryResult } from '../cluster/discovery.js';
import { listAll } from '../cluster/pages.js';
import type { RuleSet } from '../engine/rule-set.js';
import { labelsOf, nameOf, resourceName, type Resource } from '../kubernetes/objects.js';
import { AGGREGATE_TO_CLASSES } from '../registration/app.js';
import { CRDS, selectedKinds } from '../rules/framework/selected-kinds.js';
import type { Problem } from './status.js';

/** The API path of all CRDs. */
const CRDS_PATH = `/apis/${CRDS.group}/v1/${CRDS.resource}`;

/** Checks what rules need of the cluster. An instance asks each question once, so it serves for one reconcile. */
export class Prerequisites {
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(private readonly client: ApiClient) {}

  /** Returns a problem if the rules look up a resource that we may not read. They would fail every write that needs it. */
  async whyNotPermitted(ruleSet: RuleSet): Promise<Problem | undefined> {
    const watches = ruleSet.watches();
    const selectors = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
    const crds =
      selectors.length > 0
        ? await this.#once(CRDS_PATH, () => listAll(this.client, CRDS_PATH, { metadataOnly: true }))
        : [];
    const selected = selectedKinds(
      crds.map((crd) => ({ name: nameOf(crd), labels: labelsOf(crd) })),
      selectors,
    );
    const forbidden = new Set<string>();
    for (const resource of [...watches, ...selected])
      if (!(await this.#mayListAndWatch(resource))) forbidden.add(resourceName(resource));
    if (forbidden.size === 0) return undefined;
    return {
      reason: 'MissingPermission',
      message: `kube-usher lacks the permission to list and watch ${[...forbidden].join(', ')}; grant both in a ClusterRole labelled ${AGGREGATE_TO_CLASSES}: "true"`,
    };
  }

  /** Returns a problem if the rules match a kind, or a pinned version, that the cluster does not serve. */
  async whyNotServed({ targets }: RuleSet): Promise<Problem | undefined> {
    const unserved: string[] = [];
    for (const target of targets) {
      const { group, kind, version } = target;
      if (isAbsent(target, await this.#once(`group ${group}`, () => discoverGroup(this.client, group))))
        unserved.push(`${kind} (${resourceName(target)})${version ? ` in ${version}` : ''}`);
    }
    if (unserved.length === 0) return undefined;
    return {
      reason: 'KindNotServed',
      message: `the cluster does not serve ${unserved.join(', ')}; install the CRD, or correct the match. The rules are registered, and apply to each kind from the moment that it is served`,
    };
  }

  /**
   * Asks for a version that no resource has. The API server authorizes a request before it routes it, so the answer is
   * 403 or 404. Unlike an access review, that needs no POST, so an idle controller sends none.
   */
  async #mayListAndWatch({ group, resource }: Resource): Promise<boolean> {
    const path = `${groupVersionPath({ group, version: 'v0' })}/${resource}`;
    const isAllowed = (watch: string): Promise<boolean> =>
      this.client.get(path, { query: { watch } }).then(
        () => true,
        (error: unknown) => {
          if (!hasStatusCode(error, 403, 404)) throw error;
          return error.code === 404;
        },
      );
    return this.#once(path, async () => (await isAllowed('false')) && isAllowed('true'));
  }

  #once<Answer>(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const answer = this.#answers.get(question) ?? ask();
    this.#answers.set(question, answer);
    return answer as Promise<Answer>;
  }
}

/** Checks whether a kind is known not to be served. If discovery failed, it may well be. */
function isAbsent(target: Resource, { resources, failures }: DiscoveryResult): boolean {
  return (
    failures.length === 0 &&
    !resources.some(
      ({ kind, resource, version }) =>
        kind === target.kind && resource === target.resource && version === (target.version ?? version),
    )
  );
}
