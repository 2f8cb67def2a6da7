import { valueAt, type Path } from '../base/paths.js';
import { celString, type CelWriter } from '../cel/writer.js';
import { ANNOTATIONS, kindName, type GroupKind } from '../kubernetes/objects.js';
import type { CelStep } from '../rules/framework/cel-step.js';
import type { Write } from '../rules/framework/write.js';

// A kubelet runs a static Pod from a file on its node, and creates a mirror Pod to show it in the API. A change to
// the mirror's spec changes nothing that runs: it makes the mirror wrong, or gets it refused by NodeRestriction.
// Anyone can set the annotation, so it counts only in a request from a node.

const MIRROR_ANNOTATION = 'kubernetes.io/config.mirror';
const NODES_GROUP = 'system:nodes';
/** A search of a user's groups costs as much as there are groups. Only a Pod with the annotation needs it. */
const GROUPS_COST = 250;

/** Why a rule does not write in a mirror Pod's spec. */
export const MIRROR_REASON = 'the Pod mirrors a static Pod, which its kubelet runs from a file';

/** Whether a write is a kubelet's, of a mirror Pod. */
export function isMirrorPodWrite(write: Write): boolean {
  return (
    write.userGroups.includes(NODES_GROUP) &&
    kindName(write) === 'Pod' &&
    valueAt(write.submitted, [...ANNOTATIONS, MIRROR_ANNOTATION]) !== undefined
  );
}

/** Whether a path is at or under `spec`. */
export function isInSpec(path: Path): boolean {
  return path[0] === 'spec';
}

/** Whether a step writes in the spec of a Pod, and so is not taken for a mirror Pod. */
export function writesPodSpec({ writes }: CelStep, kind: GroupKind): boolean {
  return kindName(kind) === 'Pod' && writes.some(isInSpec);
}

/** `isMirrorPodWrite` in CEL, for a request that is known to be for a Pod. */
export function isMirrorPodRequest(cel: CelWriter): string {
  cel.extraCost += GROUPS_COST;
  const isMirror = `object.?metadata.?annotations[?${celString(MIRROR_ANNOTATION)}].hasValue()`;
  return `${isMirror} && ${celString(NODES_GROUP)} in dyn(request.userInfo).?groups.orValue([])`;
}
