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

/** The resources that rules are held against: those of a cluster, or those that CRD files define. */
export interface Catalog {
  /** How a message says that it lacks a resource, what to do about that, and that it lacks all of several. */
  messages: { notServed: string; remedy: string; noneServed: string };
  discoverGroup: (name: string) => Promise<DiscoveryResult>;
  readSchema: (served: ServedResource) => Promise<KindSchema | undefined>;
  /** The fields that `/scale` writes, in any version, of a resource that has that subresource. */
  scaledPaths: (served: ServedResource) => Promise<Path[]>;
  isAggregated: (served: ServedResource) => Promise<boolean>;
  /** The resources whose CRDs have certain labels. */
  selectedKinds: (selector: LabelMatcher) => Promise<Resource[]>;
}

/** What `/scale` writes in a built-in kind, and in most others. */
export const REPLICAS_PATH: Path = ['spec', 'replicas'];

const CRD_PATH = `/apis/${CRDS.group}/v1/${CRDS.resource}`;

/** What a cluster serves. Each question is a request. */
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

/** The fields that `/scale` writes in a resource, given its versions. None if no version has that subresource. */
export async function readScaledPaths(
  catalog: Catalog,
  versions: readonly ServedResource[],
): Promise<Path[]> {
  const scalable = versions.find(({ subresources }) => subresources.includes('scale'));
  return scalable ? catalog.scaledPaths(scalable) : [];
}

/** The fields that `/scale` writes in the versions of a CRD. */
export function scaledPathsOf(crd: Json | undefined): Path[] {
  return listAt(crd, ['spec', 'versions'])
    .map((version) => stringAt(version, ['subresources', 'scale', 'specReplicasPath']))
    .filter((path) => path !== '')
    .map((path) => path.split('.').slice(1));
}

/** The resources of those CRDs whose labels match. */
export function kindsSelectedAmong(crds: readonly Json[], selector: LabelMatcher): Resource[] {
  const definitions = crds.map((crd) => ({ name: nameOf(crd), labels: labelsOf(crd) }));
  return selectedKinds(definitions, [selector]);
}
