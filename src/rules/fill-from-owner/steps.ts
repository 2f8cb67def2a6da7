import { elementNamePaths, withFilterKeyPaths } from '../../base/elements.js';
import { isEveryOrFilter, type Path } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../cel/writer.js';
import { atEachPlace, valueFrom } from '../../cel/places.js';
import { Search } from '../../cel/search.js';
import { isLabelText, isNullOrEmpty } from '../../cel/values.js';
import { hasInvalidKey, isLabelPath, OWNER_REFERENCES, type GroupKind } from '../../kubernetes/objects.js';
import {
  editAt,
  IS_TERMINATING,
  isFixed,
  MAX_OWNERS,
  NONE_MISSING,
  ownersIn,
  STORED,
} from '../framework/cel-facts.js';
import type { CelStep, CodegenContext } from '../framework/cel-step.js';

/** A rule's settings, as read. */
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
  const findings = (context: CodegenContext): string => {
    const { cel, found } = context;
    cel.extraCost += (dropOwner ? 4 : 2) * MAX_OWNERS * REFERENCE_COST;
    const isLong = ['apiVersion', 'name']
      .map((key) => `size(${textAt(key)})>${MAX_TEXT_LENGTH}`)
      .join(' || ');
    const isTooMuch = `size(o)>${MAX_OWNERS} || o.exists(r, ${isLong})`;
    const names = `o.filter(r, ${isOwner(filling, context)}).map(r, ${textAt('name')}).filter(t, t!="")`;
    const filled = choose(anyOf([IS_TERMINATING, isFixed(field, kind)]), found.none, fill(field, context));
    const both = dropOwner ? found.all(`[${filled},${drop(filling, context)}]`) : filled;
    const owned = bind('v', `${names}[?0].orValue("")`, choose('v==""', found.none, both));
    return bind('o', ownersIn('object'), choose(isTooMuch, found.unsure, owned));
  };
  return [
    {
      reads: [OWNER_REFERENCES, ...withFilterKeyPaths([field]), ...elementNamePaths(field)],
      writes: dropOwner ? [field, OWNER_REFERENCES] : [field],
      repairs: true,
      leaves: isLabelPath(field) ? 'a value to hash' : undefined,
      findings,
    },
  ];
}

/** The string at a key of the reference `r`, or "". */
function textAt(key: string): string {
  return `(type(r.?${key}.orValue(null))==string ? string(r.${key}) : "")`;
}

/** Whether the reference `r` is to the owner's kind. */
function isOwner({ owner }: Filling, { cel }: CodegenContext): string {
  const group = `(${textAt('apiVersion')}.contains("/") ? r.apiVersion.split("/")[0] : "")`;
  return `r.?kind.orValue("")==${cel.text(owner.kind)} && ${group}==${cel.text(owner.group)}`;
}

/** Writes `v`, the owner's name, where the field is unset and was never set. */
function fill(field: Path, context: CodegenContext): string {
  const { cel, found } = context;
  const joined = atEachPlace(cel, found, { root: context.object, other: STORED, pattern: field }, (place) => {
    const { oldElement } = place;
    const isHard = isLabelPath(field) ? `!${isLabelText(cel, 'v')}` : 'false';
    const edit = choose(
      isHard,
      found.unsure,
      editAt(context, place, field, (target) => found.set(target, () => 'v')),
    );
    const wasSet = oldElement
      ? allOf([oldElement.exists, `!(${isNullOrEmpty(valueFrom(cel, oldElement.here, field))})`])
      : 'false';
    const ifNew = choose(oldElement?.isUnknown ?? 'false', found.unsure, choose(wasSet, found.none, edit));
    return choose(isNullOrEmpty(valueFrom(cel, place.here, field)), ifNew, found.none);
  });
  return field.some(isEveryOrFilter) ? found.unlessBlocked(joined) : joined;
}

function drop(filling: Filling, context: CodegenContext): string {
  const { cel, found, object } = context;
  const { field } = filling;
  const owners = ownersIn(object);
  const search = new Search(cel, []);
  const isIt = `${isOwner(filling, context)} && r.?name.orValue("")==t`;
  const isStored = `type(t)==string && [t]==[${search.first([STORED, field])}]`;
  const isAllSet = `!(${search.some([object, field], isNullOrEmpty)})`;
  const target = { path: OWNER_REFERENCES, indexes: [], missing: String(NONE_MISSING) };
  const edit = found.set(target, () => `${owners}.filter(r, !(${isIt}))`);
  const isDue = `${isStored} && ${isAllSet} && ${owners}.exists(r, ${isIt})`;
  const finding = bind('t', search.first([object, field]), choose(isDue, edit, found.none));
  return choose(search.isTooLong(), found.unsure, finding);
}
