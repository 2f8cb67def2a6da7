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
function edited(random, value, [step, ...rest], change) {
  if (step === undefined) return change(value);
  if (typeof step === 'string' && step !== '*')
    return { ...(isMap(value) && value), [step]: edited(random, childOf(value, step), rest, change) };
  if (!Array.isArray(value)) return value;
  const isReached = (element, index) => {
    if (step === '*') return value.length === 1 || random.chance(Math.min(0.7, 3 / value.length));
    return Array.isArray(step) ? String(childOf(element, step[0])) === step[1] : step === index;
  };
  return value
    .map((element, index) => (isReached(element, index) ? edited(random, element, rest, change) : element))
    .filter((element) => element !== undefined);
}

const withValue = (random, object, target) =>
  edited(random, object, target.path, () => valueOf(random, target));

/** Removes a field or a parent of it, or puts something there that no path can go through. */
function withDamage(random, subject, object, { path }) {
  const isLoose = subject.isFreeForm && path[0] === 'spec';
  const shortest = isLoose ? 1 : Math.max(2, path.length - 1);
  const replacement = random.pick(isLoose ? [undefined, null, null, 'x', '', 7, [], {}] : [undefined, null]);
  return edited(random, object, path.slice(0, random.between(shortest, path.length)), () => replacement);
}

/** Reorders, shortens or lengthens a list on the way to a field. */
function withListChange(random, object, { path }) {
  const end = path.findIndex((step) => step === '*' || typeof step !== 'string');
  const change = random.pick([
    (list) => list.toReversed(),
    (list) => list.slice(1),
    (list) => [...list, ...list.slice(0, 1)],
    (list) => [{ ...(isMap(list[0]) && list[0]), name: 'added' }, ...list],
  ]);
  return edited(random, object, end < 0 ? path : path.slice(0, end), (list) =>
    Array.isArray(list) ? change(list) : list,
  );
}

export function randomObject(random, subject, fields, name, namespace) {
  const { apiVersion, match } = subject;
  const ownerReferences = random.maybe(
    ['Pod', 'ReplicaSet'].includes(match.kind) ? 0.4 : subject.pod ? 0.15 : 0.05,
    [CONTROLLER],
  );
  let object = {
    apiVersion,
    kind: match.kind,
    metadata: { name, namespace, ownerReferences },
    spec: subject.spec(random),
  };
  for (const target of fields)
    if (random.chance(target === OWNERS ? 0.8 : 0.5)) object = withValue(random, object, target);
  return random.chance(0.25) ? withDamage(random, subject, object, random.pick(fields)) : object;
}

export function randomlyChanged(random, subject, fields, object) {
  if (random.chance(0.12)) return withValue(random, object, UNRELATED);
  return random.some(fields, 1, 3).reduce((current, target) => {
    if (random.chance(0.6)) return withValue(random, current, target);
    if (random.chance(0.4)) return withListChange(random, current, target);
    return random.chance(0.5)
      ? edited(random, current, target.path, () => undefined)
      : withDamage(random, subject, current, target);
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
