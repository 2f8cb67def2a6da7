import { InputError } from '../base/errors.js';
import { mapConcurrently } from '../base/map-concurrently.js';
import { quote, didYouMean } from '../base/text.js';
import { resourceName, type Resource } from '../kubernetes/objects.js';
import { hasName, matchesResourceArg } from '../kubernetes/resource-names.js';
import { ApiError } from './api-error.js';
import type { ApiClient } from './client.js';
import { discoverGroup, fetchGroupNames, type DiscoveryResult, type ServedResource } from './discovery.js';

/** Thrown when discovery shows for certain that the cluster serves no resource of the given name. */
export class UnknownResourceError extends InputError {}

/**
 * Resolves a resource argument such as `deploy` through API discovery, or throws if it is unknown or ambiguous.
 * `preferredGroups` are searched first and win ties. `concurrency` limits how many groups are discovered at once, since
 * each takes a connection.
 */
export async function resolveResource(
  client: ApiClient,
  resourceArg: string,
  preferredGroups: readonly string[],
  concurrency = Infinity,
): Promise<ServedResource> {
  const groups = ['', ...(await fetchGroupNames(client))];
  const discoverGroups = async (names: string[]): Promise<DiscoveryResult> => {
    const results = await mapConcurrently(concurrency, names, (group) => discoverGroup(client, group));
    return {
      resources: results.flatMap(({ resources }) => resources),
      failures: results.flatMap(({ failures }) => failures),
    };
  };
  let discovered = await discoverGroups(groups.filter((group) => preferredGroups.includes(group)));
  if (!discovered.resources.some((candidate) => matchesResourceArg(resourceArg, candidate)))
    discovered = await discoverGroups(groups);

  const [found, ...others] = matchingResources(resourceArg, discovered);
  if (!found) throw notFoundError(resourceArg, discovered);
  const otherMatch = others.find(({ group }) => group !== found.group);
  if (otherMatch && found.group !== '') throw ambiguousResourceError(resourceArg, found, otherMatch);
  return found;
}

/** Builds the error for a resource argument that matches two resources. */
export function ambiguousResourceError(resourceArg: string, one: Resource, other: Resource): InputError {
  return new InputError(
    `${quote(resourceArg)} is ambiguous; write ${resourceName(one)} or ${resourceName(other)}`,
  );
}

/** Returns the exact matches or, if there are none, matches by group prefix as kubectl does, as in `roles.rbac`. */
function matchingResources(resourceArg: string, { resources, failures }: DiscoveryResult): ServedResource[] {
  const exact = resources.filter((candidate) => matchesResourceArg(resourceArg, candidate));
  const [name = '', ...rest] = resourceArg.toLowerCase().split('.');
  const start = rest.join('.');
  if (exact.length > 0 || failures.some(({ group }) => group === start)) return exact;
  return resources.filter((candidate) => hasName(name, candidate) && candidate.group.startsWith(start));
}

function notFoundError(resourceArg: string, { resources, failures }: DiscoveryResult): Error {
  const [, ...rest] = resourceArg.toLowerCase().split('.');
  const failure = failures.find(
    ({ group, version }) =>
      group.startsWith(rest.join('.')) ||
      (group === rest.slice(1).join('.') && (version ?? rest[0]) === rest[0]),
  );
  const names = resources.map(rest.length > 0 ? resourceName : ({ resource }) => resource);
  const suggestion = didYouMean(resourceArg, [...new Set(names)]);
  const hint = suggestion.includes('did you mean') ? suggestion : undefined;
  if (!failure)
    return new UnknownResourceError(
      `the cluster has no resource ${quote(resourceArg)}${hint ?? '; see kubectl api-resources'}`,
    );
  const { message, code, status } = failure.error;
  return new ApiError(
    `cannot tell whether the cluster has ${quote(resourceArg)}: ${message}${hint ?? ''}`,
    code,
    status,
  );
}
