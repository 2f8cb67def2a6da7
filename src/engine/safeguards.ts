import { deepEqual } from '../base/json.js';
import { formatPath, pathsOverlap, valueAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { guardedImmutableFields } from '../kubernetes/immutable-fields.js';
import { labelKeyAt, NAME, ORIGINAL_NAME } from '../kubernetes/objects.js';
import type { Change } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';
import { isFoundByLabels, mayEditLabel } from './controlled-labels.js';
import { isInSpec, isMirrorPodWrite, MIRROR_REASON } from './mirror-pods.js';

/** The fields by which a controller recognizes an object that it created. If they change, it creates another. */
export const CONTROLLER_IDENTITY_PATHS: Path[] = [
  NAME,
  ORIGINAL_NAME,
  ['spec', 'template'],
  ['spec', 'selector'],
];

/**
 * Returns why an edit must be withheld, whichever rule asks for it, or `undefined` if it is safe. An edit is unsafe if
 * it would make a controller recreate the object in a loop, or make the API server reject the write.
 */
export function whyEditUnsafe({ path, value, restores }: Change, write: Write): string | undefined {
  const overlapsAny = (paths: Path[]): boolean => paths.some((other) => pathsOverlap(other, path));
  if (isInSpec(path) && isMirrorPodWrite(write))
    return `${formatPath(path)} is left as it is: ${MIRROR_REASON}`;
  if (isFoundByLabels(write)) {
    const key = labelKeyAt(path);
    if (key !== undefined && !mayEditLabel(key, value, write))
      return `label ${quote(key)} is left as it is: the ${write.kind}'s controller may select by it`;
    if (overlapsAny(CONTROLLER_IDENTITY_PATHS))
      return `${formatPath(path)} is left as it is: the ${write.kind}'s controller knows it by that`;
  }
  const { stored } = write;
  if (
    stored &&
    !restores &&
    overlapsAny(guardedImmutableFields(write, stored)) &&
    !deepEqual(value, valueAt(stored, path))
  )
    return `${formatPath(path)} is left as it is: an update of this ${write.kind} cannot change it`;
  return undefined;
}
