import type { Json } from '../../base/json.js';
import { listAt, stringAt, type Path } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverGroup, type DiscoveryResult, type ServedResource } from '../../cluster/discovery.js';
import { listAll } from '../../cluster/pages.js';
import { labelsOf, nameOf, resourceName, type Resource } from '../../kubernetes/objects.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import { CRDS, selectedKinds } from '../../rules/framework/selected-kinds.js';
import { formatSelector } from '../../kubernetes/selector-text.js';
import type { ApiService } from '../../kubernetes/wire.js';
import { readPublishedSchema, type KindSchema } from './kind-schema.js';

/** The resources and schemas that rules are checked against: a cluster's, or those that CRD files define. */
export interface Catalog {
  /** Message fragments for a missing resource, for the remedy, and for a list of resources that are all missing. */
  messages: { notServed: string; remedy: string; noneServed: string };
  discoverGroup: (name: string) => Promise<DiscoveryResult>;
  readSchema: (served: ServedResource) => Promise<KindSchema | undefined>;
  /** Returns the fields that `/scale` writes in any version of a resource. The resource must have that subresource. */
  scaledPaths: (served: ServedResource) => Promise<Path[]>;
  isAggregated: (served: ServedResource) => Promise<boolean>;
  /** Returns the resources whose CRDs match a label selector. */
  selectedKinds: (selector: LabelMatcher) => Promise<Resource[]>;
}

/** The field that `/scale` writes in built-in kinds, and in most custom ones. */
export const REPLICAS_PATH: Path = ['spec', 'replicas'];

const CRD_PATH = `/apis/${CRDS.group}/v1/${CRDS.resource}`;

/** Returns the catalog of a live cluster. Nothing is cached, so each call queries the API server. */
export function clusterCatalog(client: ApiClient): Catalog {
  return {
    messages: {
      notServed: 'the cluster does not serve',
      remedy: 'install its CRD or remove the rule',
      noneServed: 'the cluster serves none of',
    },
    discoverGroup: (name) => discoverGroup(client, name),
    readSchema: (served) => readPublishedSchema(client, served),
    async scaledPaths(served) {
      const crd = await ignoreNotFound(client.get(`${CRD_PATH}/${resourceName(served)}`));
      return crd ? scaledPathsOf(crd) : [REPLICAS_PATH];
    },
    async isAggregated({ group, version }) {
      const service = await ignoreNotFound(
        client.get<ApiService>(`/apis/apiregistration.k8s.io/v1/apiservices/${version}.${group}`),
      );
      return Boolean(service?.spec?.service);
    },
    async selectedKinds(selector) {
      const query = { labelSelector: formatSelector(selector.requirements) };
      return kindsSelectedAmong(await listAll(client, CRD_PATH, { query, metadataOnly: true }), selector);
    },
  };
}

/**
 * Returns the fields that `/scale` writes in a resource, or an empty list if none of its versions has that subresource.
 */
export async function readScaledPaths(
  catalog: Catalog,
  versions: readonly ServedResource[],
): Promise<Path[]> {
  const scalable = versions.find(({ subresources }) => subresources.includes('scale'));
  return scalable ? catalog.scaledPaths(scalable) : [];
}

/** Returns the `specReplicasPath` of each version of a CRD that has the scale subresource. */
export function scaledPathsOf(crd: Json | undefined): Path[] {
  return listAt(crd, ['spec', 'versions'])
    .map((version) => stringAt(version, ['subresources', 'scale', 'specReplicasPath']))
    .filter((path) => path !== '')
    .map((path) => path.split('.').slice(1));
}

/** Returns the resources defined by the CRDs that match a label selector. */
export function kindsSelectedAmong(crds: readonly Json[], selector: LabelMatcher): Resource[] {
  const definitions = crds.map((crd) => ({ name: nameOf(crd), labels: labelsOf(crd) }));
  return selectedKinds(definitions, [selector]);
}
