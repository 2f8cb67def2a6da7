import { namesAlong, withPickedKeys } from '../../base/elements.js';
import { isFanOut, type Path } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../kubernetes/cel.js';
import { atEachPlace, valueFrom, type CelPlace } from '../../kubernetes/cel-places.js';
import { isLabelText } from '../../kubernetes/cel-values.js';
import { hasInvalidKey, holdsLabelValue, OWNERS, type GroupKind } from '../../kubernetes/objects.js';
import {
  editAt,
  IS_TERMINATING,
  IS_UPDATE,
  isFixed,
  MAX_OWNERS,
  NONE_MISSING,
  ownersIn,
  STORED,
} from '../cel-facts.js';
import type { CelStep, Scene } from '../cel-step.js';

export interface Filling {
  field: Path;
  owner: GroupKind;
  dropOwner: boolean;
}

/** No reference to a real object has a longer `apiVersion` or name. */
const MAX_TEXT_LENGTH = 400;
const REFERENCE_COST = 150;

/** The rule's judge in CEL. */
export function fillSteps(filling: Filling, kind: GroupKind): CelStep[] {
  const { field, dropOwner } = filling;
  if (hasInvalidKey(field)) return [];
  const findings = (scene: Scene): string => {
    const { cel, found } = scene;
    cel.extraCost += (dropOwner ? 4 : 2) * MAX_OWNERS * REFERENCE_COST;
    const isLong = ['apiVersion', 'name']
      .map((key) => `size(${textAt(key)})>${MAX_TEXT_LENGTH}`)
      .join(' || ');
    const isTooMuch = `size(o)>${MAX_OWNERS} || o.exists(r, ${isLong})`;
    const names = `o.filter(r, ${isOwner(filling, scene)}).map(r, ${textAt('name')}).filter(t, t!="")`;
    const filled = choose(anyOf([IS_TERMINATING, isFixed(field, kind)]), found.none, fill(field, scene));
    const both = dropOwner ? found.all(`[${filled},${drop(filling, scene)}]`) : filled;
    const owned = bind('v', `${names}[?0].orValue("")`, choose('v==""', found.none, both));
    return bind('o', ownersIn('object'), choose(isTooMuch, found.unsure, owned));
  };
  return [
    {
      reads: [OWNERS, ...withPickedKeys([field]), ...namesAlong(field)],
      writes: dropOwner ? [field, OWNERS] : [field],
      repairs: true,
      leaves: holdsLabelValue(field) ? 'a value to hash' : undefined,
      findings,
    },
  ];
}

/** The string at a key of the reference `r`, or "". */
function textAt(key: string): string {
  return `(type(r.?${key}.orValue(null))==string ? string(r.${key}) : "")`;
}

/** Whether the reference `r` is to the owner's kind. */
function isOwner({ owner }: Filling, { cel }: Scene): string {
  const group = `(${textAt('apiVersion')}.contains("/") ? r.apiVersion.split("/")[0] : "")`;
  return `r.?kind.orValue("")==${cel.text(owner.kind)} && ${group}==${cel.text(owner.group)}`;
}

function isUnsetAt({ cel }: Scene, place: Pick<CelPlace, 'here'>, field: Path): string {
  return `${valueFrom(cel, place.here, field)} in [dyn(null),dyn("")]`;
}

/** Writes `v`, the owner's name, where the field is unset and was never set. */
function fill(field: Path, scene: Scene): string {
  const { cel, found } = scene;
  const joined = atEachPlace(cel, found, { root: scene.object, other: STORED, pattern: field }, (place) => {
    const { twin } = place;
    const isHard = holdsLabelValue(field) ? `!${isLabelText(cel, 'v')}` : 'false';
    const edit = choose(
      isHard,
      found.unsure,
      editAt(scene, place, field, (target) => found.set(target, () => 'v')),
    );
    const wasSet = twin ? allOf([twin.exists, `!(${isUnsetAt(scene, twin, field)})`]) : 'false';
    const ifNew = choose(twin?.isUnknown ?? 'false', found.unsure, choose(wasSet, found.none, edit));
    return choose(isUnsetAt(scene, place, field), ifNew, found.none);
  });
  return field.some(isFanOut) ? found.unlessBlocked(joined) : joined;
}

function drop(filling: Filling, scene: Scene): string {
  const { cel, found, object } = scene;
  const { field } = filling;
  const owners = ownersIn(object);
  if (field.some(isFanOut))
    return choose(
      `${IS_UPDATE} && ${owners}.exists(r, ${isOwner(filling, scene)})`,
      found.unsure,
      found.none,
    );
  const isIt = `${isOwner(filling, scene)} && r.?name.orValue("")==t`;
  const target = { path: OWNERS, indexes: [], missing: String(NONE_MISSING) };
  const isStored = `type(t)==string && t!="" && [t]==[${cel.value(STORED, field)}]`;
  const edit = found.set(target, () => `${owners}.filter(r, !(${isIt}))`);
  return bind(
    't',
    cel.value(object, field),
    choose(`${isStored} && ${owners}.exists(r, ${isIt})`, edit, found.none),
  );
}
