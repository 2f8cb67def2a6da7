import { isUnset, type Json } from '../../base/json.js';
import { childAt, EVERY_ELEMENT, stringAt, type Path } from '../../base/paths.js';
import { elementKeyOf, EPHEMERAL_CONTAINERS, SUBPATH_FIELDS } from '../../kubernetes/pods.js';
import { fieldTest } from '../framework/when.js';
import type { Assignment } from './assignment.js';

const VOLUME_NAMES: Path = ['spec', 'volumes', EVERY_ELEMENT, 'name'];

/**
 * Returns an assignment for ephemeral containers without the mounts and devices that would get one refused: those with a
 * `subPath`, and those of a volume that the Pod lacks, as it does if it is older than the rule.
 */
export function withAllowedMounts(assignment: Assignment): Assignment[] {
  const { field, append, value, from, remove, when } = assignment;
  const isMountList = field.length === EPHEMERAL_CONTAINERS.length + 2 && elementKeyOf(field) !== 'name';
  if (!isMountList || remove) return [assignment];
  const isAllowed = (mount: Json): boolean => SUBPATH_FIELDS.every((key) => isUnset(childAt(mount, key)));
  const whenPodHas = (mounts: Json[]): Assignment['when'] => [
    ...when,
    ...mounts.map((mount) => fieldTest(VOLUME_NAMES, 'In', [stringAt(mount, ['name'])])),
  ];
  if (append)
    return append
      .filter(isAllowed)
      .map((mount) => ({ ...assignment, append: [mount], when: whenPodHas([mount]) }));
  // What a copy would hold is not known, so none is made.
  const mounts = Array.isArray(value) && !from ? value.filter(isAllowed) : [];
  return mounts.length > 0 ? [{ ...assignment, value: mounts, when: whenPodHas(mounts) }] : [];
}
