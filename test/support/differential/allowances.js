import { isDeepStrictEqual } from 'node:util';
import { valuesAt } from '../../../src/base/paths.js';
import { isSelected, scopeReads, whyNamespaceExcluded } from '../../../src/engine/scope.js';
import { hasController } from '../../../src/kubernetes/objects.js';
import { LONG_LIST } from './subjects.js';
import { NAMESPACES } from './cluster-objects.js';

// Where a cluster may differ from the engine offline, and when it may call the webhook.

const LARGE_INTEGER = /\d{16}/;
const HASHED = /(^|-)[0-9a-f]{16}$|^[0-9a-f]{56}$/;

/** Returns the rules whose namespaces and selectors match the object, before or after the write. */
export function rulesInScope(ruleSet, { request, result }) {
  const { kind, namespace = '', object, oldObject } = request;
  const labels =
    kind.kind === 'Namespace'
      ? undefined
      : NAMESPACES.find(({ metadata }) => metadata.name === namespace)?.metadata;
  return (ruleSet.targetFor(kind)?.rules ?? []).filter(
    (rule) =>
      whyNamespaceExcluded(namespace, rule) === undefined &&
      (!labels || (rule.namespaceSelector?.matches(labels.labels ?? {}) ?? true)) &&
      [object, oldObject, result].some((one) => one && isSelected(rule, one, kind)),
  );
}

/**
 * Serializes the values that a rule reads and writes in an object. For a rule that only restores stored values, paths
 * that are unset in `stored` are left out.
 */
function watchedBy(rule, kind, object, stored) {
  const isSet = (value) => value !== undefined && value !== null && value !== '';
  const isOwned = (key) =>
    rule.labels?.some(({ label }) => (label.endsWith('/') ? key.startsWith(label) : key === label));
  const paths = [...rule.reads, ...rule.writes].filter(
    (path) => rule.trigger.update !== 'setValueChange' || valuesAt(stored, path).some(isSet),
  );
  return JSON.stringify([
    [...paths, ...scopeReads(rule, kind)].map((path) =>
      valuesAt(object, path).filter((value) => isSet(value) || (value === '' && path[1] === 'labels')),
    ),
    Object.entries(object.metadata.labels ?? {}).filter(([key]) => isOwned(key)),
  ]);
}

/**
 * The only allowed difference. An update that changes nothing that a mutating rule reads or writes skips the webhook. A
 * stale label or owner field then stays stale, whereas the offline engine repairs it.
 */
export function mayStayStale(ruleSet, seen) {
  const { kind, object, oldObject } = seen.request;
  if (!oldObject || !seen.isPatched) return false;
  const mutating = rulesInScope(ruleSet, seen).filter(
    ({ phase, trigger }) => phase === 'mutate' && trigger.update !== 'never',
  );
  const has = (type) => mutating.some((rule) => rule.type === type);
  const isRepair =
    has('fillFromOwner') || (has('copyToLabels') && isDeepStrictEqual(object.spec, seen.result.spec));
  return (
    isRepair &&
    mutating.every(
      (rule) => watchedBy(rule, kind, object, oldObject) === watchedBy(rule, kind, oldObject, oldObject),
    )
  );
}

const hasLongList = (value) =>
  typeof value === 'object' &&
  value !== null &&
  (value.length >= LONG_LIST || Object.values(value).some(hasLongList));

const repeatsName = (value) =>
  typeof value === 'object' &&
  value !== null &&
  ((Array.isArray(value) &&
    value.some((one, index) => one?.name && value.findIndex((other) => other?.name === one.name) < index)) ||
    Object.values(value).some(repeatsName));

/** Returns why a write may call the webhook in a mode, or undefined if it must not. */
export function reasonToCall(mode, { ruleSet, placements, seen }) {
  const { request, result, deniedIn, warnings, outcome } = seen;
  const rules = rulesInScope(ruleSet, seen);
  const has = (type) => rules.some((rule) => rule.type === type);
  const labels = Object.entries(result.metadata.labels ?? {}).flatMap(([key, value]) => [
    key.split('/').at(-1),
    value,
  ]);
  const written = (object) =>
    rules
      .filter(({ type }) => type === 'setFields' || type === 'fillFromOwner')
      .flatMap(({ writes }) => writes.map((path) => valuesAt(object, path)));
  const isPlacedFor = (words) =>
    mode === 'all' &&
    placements.some(({ rule, reason }) => reason.includes(words) && rules.some(({ name }) => name === rule));
  const reasons = {
    'warn mode': rules.some((rule) => rule.mode === 'warn'),
    'a class': has('selectClass'),
    'a rename':
      has('normalizeName') &&
      !request.oldObject &&
      (deniedIn === 'mutate' ||
        result.metadata.name !== request.object.metadata.name ||
        hasController(result)),
    'a hash':
      [...labels, ...written(result).flat()].some((text) => typeof text === 'string' && HASHED.test(text)) ||
      rules.some(({ source }) => source.normalizeName?.when === 'always' && !request.oldObject),
    'no valid label':
      has('copyToLabels') &&
      (deniedIn === 'mutate' || warnings.some((text) => text.includes('cannot be a label'))),
    'a rule that hashes every value': rules.some(({ source }) => source.copyToLabels?.encoding === 'sha224'),
    'a lookup that no condition can check': isPlacedFor('Namespace'),
    'rules too large for a policy': isPlacedFor('not fit'),
    'a large integer to write': seen.isPatched && LARGE_INTEGER.test(JSON.stringify(written(result))),
    'a label of a number past int64': has('copyToLabels') && labels.some((text) => /^\d{19,}$/.test(text)),
    'a repeated name in a frozen list':
      isPlacedFor('list path') && request.oldObject && repeatsName([result.spec, request.oldObject.spec]),
    'a large number in a frozen list':
      isPlacedFor('list path') &&
      request.oldObject &&
      LARGE_INTEGER.test(JSON.stringify([result.spec, request.oldObject.spec])),
    'a value that the API server changes':
      outcome.object && !isDeepStrictEqual(written(result), written(outcome.object)),
    'a long list': hasLongList([request.object, request.oldObject]),
    'a lookup':
      mode !== 'all' &&
      rules.some(({ namespaceReads = [] }) => namespaceReads.some((path) => path[1] !== 'name')),
  };
  return Object.keys(reasons).find((reason) => reasons[reason]);
}
