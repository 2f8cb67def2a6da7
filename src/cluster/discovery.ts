import type { JsonMap } from '../base/json.js';
import { listAt, stringAt, valueAt } from '../base/paths.js';
import type { Resource } from '../kubernetes/objects.js';
import type { ApiGroup, ApiGroupList } from '../kubernetes/wire.js';
import { ApiError, ignoreNotFound } from './api-error.js';
import type { ApiClient } from './client.js';

/** A resource in one version that a cluster serves. */
export interface ServedResource extends Required<Resource> {
  namespaced: boolean;
  singular: string;
  shortNames: string[];
  subresources: string[];
}

/** The result of API discovery. A resource missing from `resources` may still exist in a group version that failed. */
export interface DiscoveryResult {
  resources: ServedResource[];
  /** The group versions whose discovery failed. An entry without `version` means that the whole group failed. */
  failures: { group: string; version?: string; error: ApiError }[];
}

/** Returns an apiVersion such as `apps/v1`, or `v1` for the core group. */
export function apiVersionOf({ group, version }: Pick<ServedResource, 'group' | 'version'>): string {
  return group === '' ? version : `${group}/${version}`;
}

/** Returns a group version's API path, such as `/apis/apps/v1`, or `/api/v1` for the core group. */
export function groupVersionPath(served: Pick<ServedResource, 'group' | 'version'>): string {
  return `${served.group === '' ? '/api' : '/apis'}/${apiVersionOf(served)}`;
}

/** Returns a collection's API path. Without a namespace, the path covers all namespaces. */
export function collectionPath(served: ServedResource, namespace = ''): string {
  const scope = served.namespaced && namespace !== '' ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${groupVersionPath(served)}${scope}/${served.resource}`;
}

/** Returns the API path of one object. */
export function objectPath(served: ServedResource, namespace: string, name: string): string {
  return `${collectionPath(served, namespace)}/${encodeURIComponent(name)}`;
}

/**
 * Discovers a group's resources in all versions, the preferred version first. A version that fails is recorded in
 * `failures`, and the others are still returned.
 */
export async function discoverGroup(client: ApiClient, group: string): Promise<DiscoveryResult> {
  const failures: DiscoveryResult['failures'] = [];
  const recordFailure = (error: unknown, version?: string): never[] => {
    if (!(error instanceof ApiError)) throw error;
    failures.push({ group, version, error });
    return [];
  };
  const versions = await fetchVersions(client, group).catch(recordFailure);
  const lists = versions.map((version) =>
    fetchResources(client, { group, version }).catch((error: unknown) => recordFailure(error, version)),
  );
  return { resources: (await Promise.all(lists)).flat(), failures };
}

/**
 * Returns the first resource that matches, or `undefined` if the cluster does not serve one. If there is no match and a
 * relevant version's discovery failed, it throws that failure, since the resource may exist.
 */
export function findServed(
  { resources, failures }: DiscoveryResult,
  predicate: (candidate: ServedResource) => boolean,
  pinnedVersion?: string,
): ServedResource | undefined {
  const isWanted = (version?: string): boolean => !pinnedVersion || !version || version === pinnedVersion;
  const served = resources.find((candidate) => isWanted(candidate.version) && predicate(candidate));
  const failure = failures.find(({ version }) => isWanted(version));
  if (!served && failure) throw failure.error;
  return served;
}

/** Discovers a resource in the given version, or else the preferred one. `undefined` means that it is not served. */
export async function discoverResource(
  client: ApiClient,
  { group, resource, version }: Resource,
): Promise<ServedResource | undefined> {
  const discovered = await discoverGroup(client, group);
  return findServed(discovered, (candidate) => candidate.resource === resource, version);
}

/** Fetches the names of all API groups except the core group. */
export async function fetchGroupNames(client: ApiClient): Promise<string[]> {
  const { groups } = await client.get<ApiGroupList>('/apis');
  return groups?.map(({ name }) => name ?? '') ?? [];
}

async function fetchVersions(client: ApiClient, group: string): Promise<string[]> {
  if (group === '') return ['v1'];
  const apiGroup = await ignoreNotFound(client.get<ApiGroup>(`/apis/${group}`));
  // A wrong server URL also gives a 404. Check that `/api` exists before concluding that the group is absent.
  if (!apiGroup) await client.get('/api');
  return apiGroup?.versions?.map(({ version }) => version ?? '') ?? [];
}

/**
 * Fetches a group version's resources. The response is read as untyped JSON, since the API server proxies an aggregated
 * API's discovery document without validating it.
 */
async function fetchResources(
  client: ApiClient,
  groupVersion: Pick<ServedResource, 'group' | 'version'>,
): Promise<ServedResource[]> {
  let list: JsonMap;
  try {
    list = await client.get(groupVersionPath(groupVersion));
  } catch (error) {
    if (!(error instanceof ApiError) || groupVersion.group === '') throw error;
    // A version is briefly listed before its first CRD is served, and after its last CRD is deleted.
    if (error.code === 404) return [];
    const message = `the discovery of ${apiVersionOf(groupVersion)} failed: ${error.message}`;
    throw new ApiError(message, error.code, error.status);
  }
  const entries = listAt(list, ['resources']);
  const names = entries.map((entry) => stringAt(entry, ['name']));
  return entries
    .map((entry, index) => {
      const resource = names[index] ?? '';
      return {
        ...groupVersion,
        resource,
        kind: stringAt(entry, ['kind']),
        namespaced: valueAt(entry, ['namespaced']) === true,
        singular: stringAt(entry, ['singularName']),
        shortNames: listAt(entry, ['shortNames']).filter((name) => typeof name === 'string'),
        subresources: names
          .filter((name) => name.startsWith(`${resource}/`))
          .map((name) => name.slice(resource.length + 1)),
      };
    })
    .filter(({ resource }) => !resource.includes('/'));
}
