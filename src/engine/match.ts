import { catchInputError } from '../base/errors.js';
import { groupBy } from '../base/multimap.js';
import { formatPath, isEveryOrFilter, parsePath, type Path } from '../base/paths.js';
import { didYouMean, quote } from '../base/text.js';
import { BUILT_IN_RESOURCES } from '../kubernetes/built-in-resources.js';
import { resourceName, type Resource } from '../kubernetes/objects.js';
import { WORKLOADS } from '../kubernetes/pods.js';
import { matchesResourceArg } from '../kubernetes/resource-names.js';
import type { MatchedResource, SettingsReader } from '../rules/framework/rule-type.js';
import type { CommonSettings } from './rules-schema.js';

/** Every token review and access review goes through these groups, including those for the webhook's own Pods. */
const DEADLOCKING_GROUPS = ['authentication.k8s.io', 'authorization.k8s.io'];

const BUILT_IN_VERSIONS = BUILT_IN_RESOURCES.flatMap(({ types, ...resource }) =>
  Object.keys(types).map((version) => ({ ...resource, version })),
);

/** Returns the resources that a rule's `match` names, each once. `refuse` takes a path within `match`. */
export function readMatch(
  entries: CommonSettings['match'],
  refuse: SettingsReader['refuse'],
): MatchedResource[] {
  const resources = entries.flatMap((entry, position): MatchedResource[] => {
    if (typeof entry === 'string') {
      const named = resourcesNamed(entry);
      if (named.length === 0) refuse([position], whyUnknown(entry));
      return named.map((resource) => ({ ...resource, position }));
    }
    const { podTemplate: text, ...resource } = entry;
    const podTemplate =
      text === undefined
        ? undefined
        : readPodTemplate(text, (problem) => refuse([position, 'podTemplate'], problem));
    return [{ ...resource, position, ...(podTemplate && { podTemplate }) }];
  });
  for (const resource of resources) {
    const problem = whyUnmatchable(resource);
    if (problem !== undefined) refuse([resource.position], problem);
  }
  const identityOf = ({ group, kind, resource, version }: Resource): string =>
    JSON.stringify([group, kind, resource, version]);
  return groupBy(resources, identityOf).map(([first, ...repeats]) => {
    for (const { podTemplate = [], position } of repeats)
      if (formatPath(podTemplate) !== formatPath(first.podTemplate ?? []))
        refuse(
          [position],
          `match[${first.position}] gives this kind another podTemplate; write a rule for each`,
        );
    return first;
  });
}

/** Returns the built-in resources that a name stands for. As in kubectl, the core group wins, and a version is a pin. */
export function resourcesNamed(name: string): Resource[] {
  if (name === 'workloads') return WORKLOADS.flatMap(resourcesNamed);
  const found = BUILT_IN_VERSIONS.find((candidate) => matchesResourceArg(name, candidate));
  if (!found) return [];
  const { group, kind, resource, version } = found;
  return [{ group, kind, resource, ...(name.split('.')[1] === version && { version }) }];
}

function whyUnknown(name: string): string {
  const names = BUILT_IN_RESOURCES.map(name.includes('.') ? resourceName : ({ resource }) => resource);
  const hint = didYouMean(name, ['workloads', ...names]);
  const longForm = '; write a custom one as {group: example.com, kind: Widget, resource: widgets}';
  return `${quote(name)} is no built-in resource${hint.includes('did you mean') ? hint : longForm}`;
}

function readPodTemplate(text: string, refuse: (problem: string) => void): Path | undefined {
  const path = catchInputError(() => parsePath(text), refuse);
  if (path?.some(isEveryOrFilter)) refuse('this is one template, so it cannot hold [*] or [name=x]');
  return path;
}

function whyUnmatchable(resource: Resource): string | undefined {
  const name = resourceName(resource);
  if (name === 'leases.coordination.k8s.io' || DEADLOCKING_GROUPS.includes(resource.group))
    return `a webhook on ${name} can deadlock a cluster`;
  return resource.group === 'admissionregistration.k8s.io'
    ? `the API server calls no webhook for ${name}`
    : undefined;
}
