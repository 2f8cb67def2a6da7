import { InputError } from '../kubernetes/input-error.js';
import { resourceName, type Resource } from '../kubernetes/objects.js';
import { listAt, stringAt, valueAt } from '../kubernetes/paths.js';
import { quote, suggest } from '../kubernetes/text.js';
import { unlessMissing } from './api-error.js';
import type { ApiClient } from './client.js';

/** A resource in one version that a cluster serves. */
export interface ServedResource extends Required<Resource> {
  namespaced: boolean;
  shortNames: string[];
  subresources: string[];
}

export function apiVersionOf({ group, version }: Pick<ServedResource, 'group' | 'version'>): string {
  return group === '' ? version : `${group}/${version}`;
}

export function groupVersionPath(served: Pick<ServedResource, 'group' | 'version'>): string {
  return `${served.group === '' ? '/api' : '/apis'}/${apiVersionOf(served)}`;
}

/** With no namespace, the collection across all of them. */
export function collectionPath(served: ServedResource, namespace = ''): string {
  const scope = served.namespaced && namespace !== '' ? `/namespaces/${encodeURIComponent(namespace)}` : '';
  return `${groupVersionPath(served)}${scope}/${served.resource}`;
}

export function objectPath(served: ServedResource, namespace: string, name: string): string {
  return `${collectionPath(served, namespace)}/${encodeURIComponent(name)}`;
}

/** Every version of every resource of a group, the preferred version first. */
export async function discoverGroup(client: ApiClient, group: string): Promise<ServedResource[]> {
  const versions =
    group === ''
      ? ['v1']
      : listAt(await unlessMissing(client.get(`/apis/${group}`)), ['versions']).map((entry) =>
          stringAt(entry, ['version']),
        );
  const lists = versions.map(async (version) => {
    const entries = listAt(await unlessMissing(client.get(groupVersionPath({ group, version }))), [
      'resources',
    ]);
    const names = entries.map((entry) => stringAt(entry, ['name']));
    return entries
      .map((entry, index) => {
        const resource = names[index] ?? '';
        return {
          group,
          version,
          resource,
          kind: stringAt(entry, ['kind']),
          namespaced: valueAt(entry, ['namespaced']) === true,
          shortNames: listAt(entry, ['shortNames']).filter((name) => typeof name === 'string'),
          subresources: names
            .filter((name) => name.startsWith(`${resource}/`))
            .map((name) => name.slice(resource.length + 1)),
        };
      })
      .filter(({ resource }) => !resource.includes('/'));
  });
  return (await Promise.all(lists)).flat();
}

/** The pinned or else the preferred version of a resource, if the cluster serves it. */
export async function discover(
  client: ApiClient,
  { group, resource, version }: Resource,
): Promise<ServedResource | undefined> {
  const served = await discoverGroup(client, group);
  return served.find(
    (candidate) => candidate.resource === resource && (version ?? candidate.version) === candidate.version,
  );
}

/** Whether a word is one of kubectl's names for a resource: plural, kind or short name, with or without its group. */
export function isNameFor(word: string, candidate: Resource & { shortNames?: string[] }): boolean {
  const [name = '', ...group] = word.toLowerCase().split('.');
  const names = [candidate.resource, candidate.kind.toLowerCase(), ...(candidate.shortNames ?? [])];
  return names.includes(name) && (group.length === 0 || group.join('.') === candidate.group);
}

/** The resource that a user means by a word. The `preferred` groups are asked first, and win a tie. */
export async function resolveResource(
  client: ApiClient,
  word: string,
  preferred: readonly string[],
): Promise<ServedResource> {
  const search = async (groups: readonly string[]): Promise<ServedResource[]> => {
    // A broken aggregated API should not hide the other groups.
    const answers = await Promise.allSettled(
      [...new Set(groups)].map((group) => discoverGroup(client, group)),
    );
    return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
  };
  const groups = [
    '',
    ...listAt(await client.get('/apis'), ['groups']).map((entry) => stringAt(entry, ['name'])),
  ];
  let served = await search(groups.filter((group) => preferred.includes(group)));
  if (!served.some((candidate) => isNameFor(word, candidate))) served = await search(groups);

  const [found, ...others] = served.filter((candidate) => isNameFor(word, candidate));
  if (!found) {
    const hint = suggest(word, [
      ...new Set(served.map(word.includes('.') ? resourceName : ({ resource }) => resource)),
    ]);
    throw new InputError(
      `the cluster has no resource ${quote(word)}${hint.includes('did you mean') ? hint : '; see kubectl api-resources'}`,
    );
  }
  const rival = others.find(({ group }) => group !== found.group);
  if (rival && found.group !== '')
    throw new InputError(
      `${quote(word)} is ambiguous; write ${resourceName(found)} or ${resourceName(rival)}`,
    );
  return found;
}
