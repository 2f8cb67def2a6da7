import { valueOf } from './random-rules.js';
import { CONTROLLER, field, OWNERS } from './subjects.js';

const UNRELATED = field('metadata.annotations.unrelated', ['1', '2']);

export const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
export const childOf = (parent, key) =>
  isMap(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;

/**
 * Returns a copy with `change` applied to the value at a path. Where the path crosses a list, only some elements
 * change.
 */
function edited(dice, value, [step, ...rest], change) {
  if (step === undefined) return change(value);
  if (typeof step === 'string' && step !== '*')
    return { ...(isMap(value) && value), [step]: edited(dice, childOf(value, step), rest, change) };
  if (!Array.isArray(value)) return value;
  const isReached = (element, index) => {
    if (step === '*') return value.length === 1 || dice.chance(Math.min(0.7, 3 / value.length));
    return Array.isArray(step) ? String(childOf(element, step[0])) === step[1] : step === index;
  };
  return value
    .map((element, index) => (isReached(element, index) ? edited(dice, element, rest, change) : element))
    .filter((element) => element !== undefined);
}

const withValue = (dice, object, target) => edited(dice, object, target.path, () => valueOf(dice, target));

/** Removes a field or a parent of it, or puts something there that no path can go through. */
function withDamage(dice, subject, object, { path }) {
  const isLoose = subject.isFreeForm && path[0] === 'spec';
  const shortest = isLoose ? 1 : Math.max(2, path.length - 1);
  const replacement = dice.pick(isLoose ? [undefined, null, null, 'x', '', 7, [], {}] : [undefined, null]);
  return edited(dice, object, path.slice(0, dice.between(shortest, path.length)), () => replacement);
}

/** Reorders, shortens or lengthens a list on the way to a field. */
function withListChange(dice, object, { path }) {
  const end = path.findIndex((step) => step === '*' || typeof step !== 'string');
  const change = dice.pick([
    (list) => list.toReversed(),
    (list) => list.slice(1),
    (list) => [...list, ...list.slice(0, 1)],
    (list) => [{ ...(isMap(list[0]) && list[0]), name: 'added' }, ...list],
  ]);
  return edited(dice, object, end < 0 ? path : path.slice(0, end), (list) =>
    Array.isArray(list) ? change(list) : list,
  );
}

export function randomObject(dice, subject, fields, name, namespace) {
  const { apiVersion, match } = subject;
  const ownerReferences = dice.maybe(['Pod', 'ReplicaSet'].includes(match.kind) ? 0.4 : 0.05, [CONTROLLER]);
  let object = {
    apiVersion,
    kind: match.kind,
    metadata: { name, namespace, ownerReferences },
    spec: subject.spec(dice),
  };
  for (const target of fields)
    if (dice.chance(target === OWNERS ? 0.8 : 0.5)) object = withValue(dice, object, target);
  return dice.chance(0.25) ? withDamage(dice, subject, object, dice.pick(fields)) : object;
}

export function randomlyChanged(dice, subject, fields, object) {
  if (dice.chance(0.12)) return withValue(dice, object, UNRELATED);
  return dice.some(fields, 1, 3).reduce((current, target) => {
    if (dice.chance(0.6)) return withValue(dice, current, target);
    if (dice.chance(0.4)) return withListChange(dice, current, target);
    return dice.chance(0.5)
      ? edited(dice, current, target.path, () => undefined)
      : withDamage(dice, subject, current, target);
  }, object);
}

/** The merge patch from one value to another. It cannot set `null`, and removes the key instead. */
function mergePatch(before, after) {
  if (!isMap(before) || !isMap(after)) return after ?? null;
  return Object.fromEntries(
    Object.keys({ ...before, ...after })
      .filter((key) => childOf(before, key) !== childOf(after, key))
      .map((key) => [key, mergePatch(childOf(before, key), childOf(after, key))]),
  );
}

/** A request for an object: `verb` is create, apply, replace or merge. */
export function requestFor(subject, verb, object, { stored, user } = {}) {
  const { name, namespace } = object.metadata;
  const path = subject.path(verb === 'create' ? '' : encodeURIComponent(name), namespace);
  const request = {
    create: { method: 'POST' },
    apply: { method: 'PATCH', type: 'apply', query: '&force=true' },
    replace: { method: 'PUT' },
    merge: { method: 'PATCH', type: 'merge', body: mergePatch(stored, object) },
  }[verb];
  return {
    subject,
    verb,
    user,
    body: object,
    ...request,
    path: `${path}?fieldManager=test${request.query ?? ''}`,
  };
}
