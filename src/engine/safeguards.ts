import { deepEqual } from '../base/json.js';
import { formatPath, pathsOverlap, valueAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { guardedImmutableFields } from '../kubernetes/immutable-fields.js';
import {
  hasController,
  labelKeyAt,
  NAME,
  ORIGINAL_NAME,
  sameKind,
  type GroupKind,
} from '../kubernetes/objects.js';
import { podPathOf } from '../kubernetes/pods.js';
import type { Change } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';
import { isFoundByLabels, mayEditLabel } from './controlled-labels.js';
import { isInSpec, isMirrorPodWrite, MIRROR_REASON } from './mirror-pods.js';
import type { Rule } from './rule.js';

/** The fields by which a controller recognizes an object that it created. If they change, it creates another. */
export const CONTROLLER_IDENTITY_PATHS: Path[] = [
  NAME,
  ORIGINAL_NAME,
  ['spec', 'template'],
  ['spec', 'selector'],
];

/** Returns the paths of a kind's pod templates, as far as Kubernetes or a rule's `match` tells them. */
export function podTemplatesOf({ match }: Rule, kind: GroupKind): Path[] {
  const paths = match.map((resource) => (sameKind(resource, kind) ? (podPathOf(resource) ?? []) : []));
  return paths.filter(({ length }) => length > 0);
}

/**
 * Returns why an edit must be withheld, whichever rule asks for it, or `undefined` if it is safe. An edit is unsafe if
 * it would make a controller recreate the object in a loop, or make the API server reject the write.
 */
export function whyEditUnsafe(change: Change, write: Write, podTemplates: Path[] = []): string | undefined {
  const { path, restores } = change;
  const overlapsAny = (paths: Path[]): boolean => paths.some((other) => pathsOverlap(other, path));
  if (isInSpec(path) && isMirrorPodWrite(write))
    return `${formatPath(path)} is left as it is: ${MIRROR_REASON}`;
  if (isFoundByLabels(write)) {
    const key = labelKeyAt(path);
    if (key !== undefined && !mayEditLabel(key, change.value, write))
      return `label ${quote(key)} is left as it is: the ${write.kind}'s controller may select by it`;
    if (overlapsAny(CONTROLLER_IDENTITY_PATHS))
      return `${formatPath(path)} is left as it is: the ${write.kind}'s controller knows it by that`;
  }
  if (restores) return undefined;
  if (overlapsAny(podTemplates) && hasController(write.submitted))
    return `${formatPath(path)} is left as it is: the object has a controller, so write the rule for that`;
  return changesImmutableField(change, write)
    ? `${formatPath(path)} is left as it is: an update of this ${write.kind} cannot change it`
    : undefined;
}

function changesImmutableField({ path, value, isUpdatable }: Change, write: Write): boolean {
  const { stored } = write;
  return (
    stored !== undefined &&
    !isUpdatable &&
    guardedImmutableFields(write, stored).some((field) => pathsOverlap(field, path)) &&
    !deepEqual(value, valueAt(stored, path))
  );
}
