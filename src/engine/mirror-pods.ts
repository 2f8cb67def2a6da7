import { valueAt, type Path } from '../base/paths.js';
import { all, of, type Expr } from '../cel/expression.js';
import { ANNOTATIONS, kindName, type GroupKind } from '../kubernetes/objects.js';
import { USER_GROUPS, type CelContext } from '../rules/framework/cel-context.js';
import type { CelStep } from '../rules/framework/cel-step.js';
import type { Write } from '../rules/framework/write.js';

// A kubelet runs a static Pod from a file on its node, and creates a mirror Pod to show it in the API. Changing the
// mirror's spec does not affect what runs: it only makes the mirror wrong, or gets it rejected by NodeRestriction.
// Anyone can set the mirror annotation, so it is trusted only in a request from a node.

const MIRROR_ANNOTATION = 'kubernetes.io/config.mirror';
/** The group of every kubelet. */
export const NODES_GROUP = 'system:nodes';

/** The reason shown to the user when a rule leaves a mirror Pod's spec alone. */
export const MIRROR_REASON = 'the Pod mirrors a static Pod, which its kubelet runs from a file';

/** Checks whether a write is a kubelet creating or updating a mirror Pod. */
export function isMirrorPodWrite(write: Write): boolean {
  return write.userGroups.includes(NODES_GROUP) && hasMirrorAnnotation(write);
}

/** Checks whether a write's object is a Pod that claims to be a mirror Pod. */
export function hasMirrorAnnotation(write: Write): boolean {
  return (
    kindName(write) === 'Pod' && valueAt(write.submitted, [...ANNOTATIONS, MIRROR_ANNOTATION]) !== undefined
  );
}

/** Checks whether a path is `spec` or lies under it. */
export function isInSpec(path: Path): boolean {
  return path[0] === 'spec';
}

/** Checks whether a CEL step writes to a Pod's spec, and so must be skipped for a mirror Pod. */
export function writesPodSpec({ writes }: CelStep, kind: GroupKind): boolean {
  return kindName(kind) === 'Pod' && writes.some(isInSpec);
}

/** Returns the CEL equivalent of `isMirrorPodWrite`, for a request that is known to be for a Pod. */
export function isMirrorPodRequest({ submitted }: CelContext): Expr {
  return all(submitted.field([...ANNOTATIONS, MIRROR_ANNOTATION]).exists, of(NODES_GROUP).in(USER_GROUPS));
}
