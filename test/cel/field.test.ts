import { expect, test } from 'vitest';
import { parsePath } from '../../src/base/paths.js';
import { changesAny, OBJECT } from '../../src/cel/changes.js';
import { Field } from '../../src/cel/field.js';
import { print } from '../../src/cel/print.js';
import { hasText, matchesConstant } from '../../src/cel/values.js';
import { View } from '../../src/cel/view.js';
import { objectTypeOf } from '../../src/kubernetes/built-in-types.js';
import { builtIn, widgets } from '../support/kinds.js';

const viewOf = (kind) => new View(Field.of(OBJECT, objectTypeOf(kind)), 100);
const [pod, widget] = [builtIn.pods, widgets.match].map(
  (kind) => (path) => viewOf(kind).field(parsePath(path)),
);
const oneLine = (expr) => print(expr).replace(/\s+/g, ' ');

test.each([
  ['object.spec.?os.?name.hasValue()', pod('spec.os.name').isSet],
  ['object.spec.?initContainers.orValue([])', pod('spec.initContainers').list],
  ['object.spec.?hostNetwork == optional.of(true)', hasText(pod('spec.hostNetwork'), ['true', 'yes'])],
  ['object.spec.?priority == optional.of(5)', hasText(pod('spec.priority'), ['5'])],
  ['false', pod('spec.nodeName.more').isSet],
  ['false', matchesConstant(pod('spec.nodeName'), { a: 1 }, 'equals')],
])('a path in the table needs no test of a type: %s', (text, expr) => {
  expect(oneLine(expr)).toBe(text);
});

test('a list that may arrive as null is tested for that', () => {
  expect(oneLine(pod('spec.containers').list)).toBe(
    'object.spec.?containers.orValue(null) != null ? object.spec.containers : []',
  );
});

test.each([
  ['object.spec.?later.orValue(null) != null', pod('spec.later').isSet],
  [
    'type(object.spec.?later.orValue(null)) == map && object.spec.?later.?a.orValue(null) != null',
    pod('spec.later.a').isSet,
  ],
  [
    'type(object.?spec.orValue(null)) == map && object.?spec.?a.orValue(dyn(null)) in [dyn("1"), dyn(1)]',
    hasText(widget('spec.a'), ['1']),
  ],
  ['object.metadata.?labels.?a == optional.of("1")', hasText(widget('metadata.labels.a'), ['1'])],
])('a path that the table lacks keeps its tests: %s', (text, expr) => {
  expect(oneLine(expr)).toBe(text);
});

test('the type of a kind whose versions differ is known only for a pinned version', () => {
  const autoscalers = {
    group: 'autoscaling',
    kind: 'HorizontalPodAutoscaler',
    resource: 'horizontalpodautoscalers',
  };
  const typeIn = (version) => objectTypeOf({ ...autoscalers, version }).child('spec').type;
  expect([typeIn(undefined), typeIn('v2'), typeIn('v3')]).toEqual(['dyn', 'map', 'dyn']);
});

test('a comparison with the stored object walks sibling lists once for all their fields', () => {
  const paths = ['containers', 'initContainers'].flatMap((name) =>
    ['image', 'tty'].map((key) => parsePath(`spec.${name}[*].${key}`)),
  );
  const text = oneLine(changesAny(paths, { type: objectTypeOf(builtIn.pods), limit: 100 }));
  expect(text.match(/\.map\(container, [^)]*/g)).toEqual([
    '.map(container, [container.?image, container.?tty]',
  ]);
  expect(text).toContain('size(elements) > 100 ? elements');
});
