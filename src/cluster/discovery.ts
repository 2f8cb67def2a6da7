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

/** What discovery learned. A resource that is not among `resources` may yet be behind one of the `failures`. */
export interface DiscoveryResult {
  resources: ServedResource[];
  /** With no version, the whole group is unknown. */
  failures: { group: string; version?: string; error: ApiError }[];
}

/** `apps/v1`, or `v1` for the core group. */
export function apiVersionOf({ group, version }: Pick<ServedResource, 'group' | 'version'>): string {
  return group === '' ? version : `${group}/${version}`;
}

/** `/apis/apps/v1`, or `/api/v1` for the core group. */
export function groupVersionPath(served: Pick<ServedResource, 'group' | 'version'>): string {
  return `${served.group === '' ? '/api' : '/apis'}/${apiVersionOf(served)}`;
}

/** With no namespace, the collection across all of them. */
export function collectionPath(served: ServedResource, namespace = ''): string {
  const scope = served.namespaced && namespace !== '' ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${groupVersionPath(served)}${scope}/${served.resource}`;
}

/** The API path of one object. */
export function objectPath(served: ServedResource, namespace: string, name: string): string {
  return `${collectionPath(served, namespace)}/${encodeURIComponent(name)}`;
}

/** Every version of every resource of a group, the preferred version first. A broken version hides no other. */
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

/** The first resource that fits. Nothing means that it is not served: where that is not known, it throws. */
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

/** The pinned or else the preferred version of a resource, if the cluster serves it. */
export async function discoverResource(
  client: ApiClient,
  { group, resource, version }: Resource,
): Promise<ServedResource | undefined> {
  const discovered = await discoverGroup(client, group);
  return findServed(discovered, (candidate) => candidate.resource === resource, version);
}

/** The name of every API group but the core group. */
export async function fetchGroupNames(client: ApiClient): Promise<string[]> {
  const { groups } = await client.get<ApiGroupList>('/apis');
  return groups?.map(({ name }) => name ?? '') ?? [];
}

async function fetchVersions(client: ApiClient, group: string): Promise<string[]> {
  if (group === '') return ['v1'];
  const apiGroup = await ignoreNotFound(client.get<ApiGroup>(`/apis/${group}`));
  // A 404 says that the group is absent only if it comes from an API server, and not from a wrong URL.
  if (!apiGroup) await client.get('/api');
  return apiGroup?.versions?.map(({ version }) => version ?? '') ?? [];
}

/** The list is read as untyped JSON, since the API server passes on an aggregated API's without validating it. */
async function fetchResources(
  client: ApiClient,
  groupVersion: Pick<ServedResource, 'group' | 'version'>,
): Promise<ServedResource[]> {
  let list: JsonMap;
  try {
    list = await client.get(groupVersionPath(groupVersion));
  } catch (error) {
    if (!(error instanceof ApiError) || groupVersion.group === '') throw error;
    // A version is listed for a moment before its first CRD is served, and after its last is gone.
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
