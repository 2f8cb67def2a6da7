import { parsePath, pathCovers, pathsOverlap, type Path } from '../../base/paths.js';
import { sameKind } from '../../kubernetes/objects.js';
import { POD } from '../../kubernetes/pods.js';
import type { SettingsReader } from '../framework/rule-type.js';
import { removesElements, type Assignment } from './assignment.js';

// Warnings for `setFields` entries that clash with Kubernetes' built-in admission plugins. Those act on a Pod before
// any webhook or policy, and again if one changed it. They never act on a workload's template, so the same entry works
// there.

interface PodField {
  fields: Path[];
  /** Returns the warning for an entry on one of the fields, or `false`. `all` holds every entry of its rule. */
  problem: (entry: Assignment, all: readonly Assignment[]) => string | false;
}

const paths = (...texts: string[]): Path[] => texts.map(parsePath);
const [PRIORITY, PRIORITY_CLASS] = [parsePath('spec.priority'), parsePath('spec.priorityClassName')];
const USE_TEMPLATE = "match the workload's template";

const POD_FIELDS: PodField[] = [
  {
    fields: [PRIORITY_CLASS],
    problem: (_entry, all) =>
      !setsClassWithPriority(all) &&
      `the API server gives a Pod its priority first, and refuses it once the rule names a class of another value; ${USE_TEMPLATE}`,
  },
  {
    fields: [PRIORITY, ...paths('spec.preemptionPolicy')],
    problem: ({ overwrite }, all) =>
      !(overwrite && setsClassWithPriority(all)) &&
      `the API server takes this from the Pod's PriorityClass, and refuses any other value; ${USE_TEMPLATE}, and set priorityClassName`,
  },
  {
    fields: paths('spec.overhead'),
    problem: () =>
      "the API server takes this from the Pod's RuntimeClass, and refuses any other value; set runtimeClassName",
  },
  {
    fields: paths('spec.runtimeClassName'),
    problem: ({ overwrite }) =>
      overwrite &&
      `a Pod that names another class keeps its node selector, and is refused if it has another overhead; ${USE_TEMPLATE}`,
  },
  {
    fields: paths('spec.serviceAccountName'),
    problem: ({ overwrite }) =>
      overwrite
        ? `the Pod keeps the image pull secrets and the token mount that its first account gave it; ${USE_TEMPLATE}`
        : `the API server first gives a Pod the account "default", so this is never absent; ${USE_TEMPLATE}`,
  },
  {
    fields: paths('spec.serviceAccount'),
    problem: () =>
      `the API server sets a Pod's serviceAccountName first, and then ignores this old alias; ${USE_TEMPLATE}, and set serviceAccountName`,
  },
  {
    fields: paths('spec.automountServiceAccountToken'),
    problem: ({ value, remove }) =>
      value !== true &&
      !remove &&
      `the API server mounts a Pod's token first, and false leaves it mounted; ${USE_TEMPLATE}, or set this on the ServiceAccount`,
  },
  {
    fields: paths('spec.tolerations'),
    problem: (entry) =>
      setsWholeList(entry) &&
      !entry.overwrite &&
      'the API server first gives a Pod two tolerations, so this is never absent; use append',
  },
  {
    fields: paths('spec.volumes', 'spec.containers[*].volumeMounts', 'spec.initContainers[*].volumeMounts'),
    problem: (entry) =>
      setsWholeList(entry) &&
      "the API server first adds the Pod's token to this list, so a default does nothing and an overwrite drops the token; use append",
  },
];

function setsWholeList({ field, append, remove }: Assignment): boolean {
  return (
    !append && !remove && ['tolerations', 'volumes', 'volumeMounts'].some((list) => list === field.at(-1))
  );
}

/** Checks, approximately, whether a rule overwrites `spec.priority` on just the Pods whose priority class it sets. */
function setsClassWithPriority(all: readonly Assignment[]): boolean {
  const [priority, name] = [PRIORITY, PRIORITY_CLASS].map((path) =>
    all.find(({ field }) => pathCovers(path, field)),
  );
  return priority?.overwrite === true && name !== undefined && (name.overwrite || priority.when.length > 0);
}

/** Warns of each entry on Pods that built-in admission would defeat, or that would get the Pod rejected. */
export function warnOfPodFields(assignments: readonly Assignment[], reader: SettingsReader): void {
  if (!reader.match.some((kind) => sameKind(kind, POD))) return;
  for (const entry of assignments) {
    const known = POD_FIELDS.find(({ fields }) => fields.some((field) => pathCovers(field, entry.field)));
    const problem = known?.problem(entry, assignments);
    if (problem) reader.warn(['fields', entry.index, 'field'], problem);
  }
}

const RESIZABLE = ['spec', 'spec.containers[*]', 'spec.initContainers[*]'].flatMap((parent) =>
  ['limits', 'requests'].flatMap((bound) =>
    paths(`${parent}.resources.${bound}.cpu`, `${parent}.resources.${bound}.memory`),
  ),
);

/** Checks whether an entry enforces a value that a Pod's `/resize` can change. No mutating rule sees that subresource. */
export function isUndoneByResize(assignment: Assignment): boolean {
  const { field, overwrite, append } = assignment;
  return (
    overwrite &&
    !append &&
    !removesElements(assignment) &&
    RESIZABLE.some((path) => pathsOverlap(path, field))
  );
}
