import { InputError } from '../base/errors.js';
import { mapAtMost } from '../base/map-at-most.js';
import { listAt, stringAt } from '../base/paths.js';
import { quote, suggest } from '../base/text.js';
import { resourceName, type Resource } from '../kubernetes/objects.js';
import { ApiError } from './api-error.js';
import type { ApiClient } from './client.js';
import { discoverGroup, type Discovered, type ServedResource } from './discovery.js';

/** The cluster certainly serves no resource of that name. */
export class UnknownResource extends InputError {}

/** A resource, and the other names that kubectl takes for it. */
export type Named = Resource & Partial<Pick<ServedResource, 'singular' | 'shortNames'>>;

/** Whether a word is one of kubectl's names for a resource: NAME, NAME.GROUP or NAME.VERSION.GROUP. */
export function isNameFor(word: string, candidate: Named): boolean {
  const [name = '', ...rest] = word.toLowerCase().split('.');
  if (!isCalled(name, candidate)) return false;
  if (rest.length === 0 || rest.join('.') === candidate.group) return true;
  const [version = '', ...group] = rest;
  const isVersion = candidate.version === undefined ? /^v\d/.test(version) : version === candidate.version;
  return isVersion && group.length > 0 && group.join('.') === candidate.group;
}

function isCalled(name: string, { resource, kind, singular, shortNames = [] }: Named): boolean {
  return name !== '' && [resource, kind.toLowerCase(), singular, ...shortNames].includes(name);
}

/**
 * The resource that a user means by a word. The `preferred` groups are asked first, and win a tie. Each group
 * that is asked at once takes a connection.
 */
export async function resolveResource(
  client: ApiClient,
  word: string,
  preferred: readonly string[],
  groupsAtOnce = Infinity,
): Promise<ServedResource> {
  const groups = [
    '',
    ...listAt(await client.get('/apis'), ['groups']).map((entry) => stringAt(entry, ['name'])),
  ];
  const search = async (names: string[]): Promise<Discovered> => {
    const answers = await mapAtMost(groupsAtOnce, names, (group) => discoverGroup(client, group));
    return {
      resources: answers.flatMap(({ resources }) => resources),
      failures: answers.flatMap(({ failures }) => failures),
    };
  };
  let discovered = await search(groups.filter((group) => preferred.includes(group)));
  if (!discovered.resources.some((candidate) => isNameFor(word, candidate)))
    discovered = await search(groups);

  const [found, ...others] = matchesOf(word, discovered);
  if (!found) throw notFound(word, discovered);
  const rival = others.find(({ group }) => group !== found.group);
  if (rival && found.group !== '') throw ambiguous(word, found, rival);
  return found;
}

/** The error for a word that names two resources. */
export function ambiguous(word: string, one: Resource, other: Resource): InputError {
  return new InputError(`${quote(word)} is ambiguous; write ${resourceName(one)} or ${resourceName(other)}`);
}

/** Where nothing else fits, kubectl takes the start of a group for the group, as in `roles.rbac`. */
function matchesOf(word: string, { resources, failures }: Discovered): ServedResource[] {
  const exact = resources.filter((candidate) => isNameFor(word, candidate));
  const [name = '', ...rest] = word.toLowerCase().split('.');
  const start = rest.join('.');
  if (exact.length > 0 || failures.some(({ group }) => group === start)) return exact;
  return resources.filter((candidate) => isCalled(name, candidate) && candidate.group.startsWith(start));
}

function notFound(word: string, { resources, failures }: Discovered): Error {
  const [, ...rest] = word.toLowerCase().split('.');
  const failure = failures.find(
    ({ group, version }) =>
      group.startsWith(rest.join('.')) ||
      (group === rest.slice(1).join('.') && (version ?? rest[0]) === rest[0]),
  );
  const names = resources.map(rest.length > 0 ? resourceName : ({ resource }) => resource);
  const suggestion = suggest(word, [...new Set(names)]);
  const hint = suggestion.includes('did you mean') ? suggestion : undefined;
  if (!failure)
    return new UnknownResource(
      `the cluster has no resource ${quote(word)}${hint ?? '; see kubectl api-resources'}`,
    );
  const { message, code, status } = failure.error;
  return new ApiError(
    `cannot tell whether the cluster has ${quote(word)}: ${message}${hint ?? ''}`,
    code,
    status,
  );
}
