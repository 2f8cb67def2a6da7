import { isMap, type Json } from '../../base/json.js';
import { listAt, stringAt, valueAt } from '../../base/paths.js';
import { ApiError } from '../../cluster/api-error.js';
import type { DiscoveryResult, ServedResource } from '../../cluster/discovery.js';
import { resourceName } from '../../kubernetes/objects.js';
import type { Source } from '../../yaml/documents.js';
import { kindsSelectedAmong, scaledPathsOf, type Catalog } from './catalog.js';
import { readCrds } from './crd-files.js';
import { schemaFromCrd } from './kind-schema.js';

/** Matches the API groups reserved for Kubernetes: those with no dot, and `*.k8s.io`. */
const RESERVED_GROUP = /^[^.]*$|\.k8s\.io$/;

/** A catalog read from CRD files, which can therefore list all of its resources. */
export interface CrdCatalog extends Catalog {
  /** Every served version of every CRD, with preferred versions first. */
  resources: ServedResource[];
}

/**
 * Returns the catalog of a cluster that has only the CRDs in these files. Built-in kinds are unknown to it, so their
 * groups are reported as discovery failures.
 */
export function crdCatalog(sources: readonly Source[]): CrdCatalog {
  const crds = readCrds(sources);
  const resources = [...crds.values()].flatMap(servedVersions).sort(byVersionPriority);

  function discoveryOf(group: string): DiscoveryResult {
    const inGroup = resources.filter((resource) => resource.group === group);
    if (inGroup.length > 0 || !RESERVED_GROUP.test(group)) return { resources: inGroup, failures: [] };
    const error = new ApiError(
      `not checked: no CRD given defines ${group === '' ? 'the core group' : `the group ${group}`}; use --cluster for built-in kinds, or --skip incomplete`,
    );
    return { resources: [], failures: [{ group, error }] };
  }

  return {
    resources,
    messages: {
      notServed: 'the CRDs do not serve',
      remedy: 'give its CRD to --crds or remove the rule',
      noneServed: 'the CRDs serve none of',
    },
    discoverGroup: (name) => Promise.resolve(discoveryOf(name)),
    readSchema(served) {
      const version = { key: 'name', text: served.version };
      const crd = crds.get(resourceName(served));
      const schema = valueAt(crd, ['spec', 'versions', version, 'schema', 'openAPIV3Schema']);
      return Promise.resolve(isMap(schema) ? schemaFromCrd(schema) : undefined);
    },
    scaledPaths: (served) => Promise.resolve(scaledPathsOf(crds.get(resourceName(served)))),
    isAggregated: () => Promise.resolve(false),
    selectedKinds: (selector) => Promise.resolve(kindsSelectedAmong([...crds.values()], selector)),
  };
}

function servedVersions(crd: Json): ServedResource[] {
  const names = valueAt(crd, ['spec', 'names']);
  return listAt(crd, ['spec', 'versions'])
    .filter((version) => valueAt(version, ['served']) === true)
    .map((version) => ({
      group: stringAt(crd, ['spec', 'group']),
      version: stringAt(version, ['name']),
      resource: stringAt(names, ['plural']),
      kind: stringAt(names, ['kind']),
      namespaced: stringAt(crd, ['spec', 'scope']) === 'Namespaced',
      singular: stringAt(names, ['singular']),
      shortNames: listAt(names, ['shortNames']).filter((name) => typeof name === 'string'),
      subresources: ['scale', 'status'].filter((name) => isMap(valueAt(version, ['subresources', name]))),
    }));
}

/**
 * Orders versions as discovery does: stable, beta, then alpha, each with the highest first; then any others by name.
 */
function byVersionPriority({ version: left }: ServedResource, { version: right }: ServedResource): number {
  const [leftRank, rightRank] = [rankOf(left), rankOf(right)];
  const difference = leftRank.map((part, index) => (rightRank[index] ?? 0) - part).find((each) => each !== 0);
  return difference ?? Number(left > right) - Number(left < right);
}

function rankOf(version: string): number[] {
  const [, major, stage = '', minor = '0'] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return major === undefined
    ? [-1, 0, 0]
    : [['alpha', 'beta', ''].indexOf(stage), Number(major), Number(minor)];
}
