import { commonPrefixLength, withFilterKeyPaths } from '../../base/elements.js';
import type { Json } from '../../base/json.js';
import { EVERY_ELEMENT, isEveryOrFilter, pathsOverlap, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { hasInvalidKey, isAnnotationPath, isLabelPath } from '../../kubernetes/objects.js';
import { isInEphemeralContainer } from '../../kubernetes/pods.js';
import { readNamespacePath } from '../framework/namespace.js';
import type { LoadedRule, SettingsOf, SettingsReader } from '../framework/rule-type.js';
import { pathSchema } from '../framework/schema-parts.js';
import { readFieldTests, whenSchema, type FieldTest } from '../framework/when.js';
import { elementId, mergeKeyOf, repeatedElements } from './merge-key.js';

/** The schema of one entry of `fields`. */
export const assignmentSchema = {
  type: 'object',
  additionalProperties: false,
  required: ['field'],
  properties: {
    field: pathSchema,
    value: {
      description: 'What to write: any JSON but null. Beside from or fromNamespace, the fallback.',
    },
    from: { ...pathSchema, description: 'A path in the object, whose value is written.' },
    fromNamespace: {
      ...pathSchema,
      description: "A label, an annotation or the name of the object's Namespace.",
    },
    append: {
      type: 'array',
      minItems: 1,
      description:
        'Elements that the list must hold. A mount is known by its mountPath, a device by its devicePath, and any other by its name.',
    },
    prepend: {
      type: 'array',
      minItems: 1,
      description: 'As append, but a missing element is added at the front.',
    },
    remove: {
      type: 'boolean',
      description:
        'true removes the field. If the path ends in [*] or [name=x], it removes the elements where when holds.',
    },
    overwrite: {
      type: 'boolean',
      default: false,
      description: 'Without it, only an absent or null field is filled.',
    },
    when: whenSchema,
  },
} as const;

/** One parsed entry of `fields`: the field to write, the source of its value, and the conditions. */
export interface Assignment {
  /** The index of its entry in `fields`. An entry with `$container` gives an assignment for each list of containers. */
  index: number;
  field: Path;
  value?: Json;
  from?: Path;
  fromNamespace?: Path;
  /** The elements of `append` or `prepend`. */
  append?: readonly Json[];
  isPrepend: boolean;
  /** The key that identifies the elements of `append`. */
  mergeKey: string;
  remove: boolean;
  /** Also set for `remove`, which likewise undoes what the user wrote. */
  overwrite: boolean;
  when: readonly FieldTest[];
  /** It is for a Pod's ephemeral containers, and acts only on new ones. */
  isEphemeral: boolean;
}

/** Parses an entry that has passed its schema, and reports an error if it cannot work or is not idempotent. */
export function readAssignment(
  entry: SettingsOf<typeof assignmentSchema>,
  index: number,
  reader: SettingsReader,
): Assignment {
  const { from, fromNamespace, overwrite, remove = false } = entry;
  const at = ['fields', index];
  const field = reader.path(entry.field, [...at, 'field'], 'writeList');
  const append = (entry.append ?? entry.prepend) as Json[] | undefined;
  const assignment: Assignment = {
    index,
    field,
    value: entry.value as Json | undefined,
    from: from === undefined ? undefined : reader.path(from, [...at, 'from'], 'readList'),
    fromNamespace:
      fromNamespace === undefined
        ? undefined
        : readNamespacePath(fromNamespace, [...at, 'fromNamespace'], reader),
    append,
    isPrepend: entry.prepend !== undefined,
    mergeKey: mergeKeyOf(field, append ?? []),
    remove,
    overwrite: overwrite || remove,
    when: readFieldTests(entry.when, [...at, 'when'], reader),
    isEphemeral: reader.pod?.length === 0 && isInEphemeralContainer(field),
  };
  const problems = [
    findKeyProblem(entry),
    ...[findValueProblem, findPathProblem, findRemovalProblem].map((find) => find(assignment)),
  ];
  const [key, problem] = (field.length > 0 && problems.find(Boolean)) || [];
  if (problem !== undefined) reader.refuse(key === undefined ? at : [...at, key], problem);
  return dropDuplicateElements(assignment, at, reader);
}

/**
 * Keeps only the first of several mounts or devices with the same path, since Kubernetes cannot store both. This is a
 * warning and not an error, because rules files written for earlier releases may contain such duplicates.
 */
function dropDuplicateElements(assignment: Assignment, at: Path, reader: SettingsReader): Assignment {
  const { append, mergeKey } = assignment;
  const repeated = repeatedElements(append ?? [], mergeKey);
  for (const element of repeated)
    reader.warn(
      [...at, listKeyOf(assignment)],
      `two elements have the ${mergeKey} ${quote(elementId(element, mergeKey) ?? '')}, so only the first is ${listKeyOf(assignment)}ed`,
    );
  return { ...assignment, append: append?.filter((element) => !repeated.includes(element)) };
}

type KeyProblem = [key: string | undefined, problem: string] | undefined;

function listKeyOf({ isPrepend }: Assignment): string {
  return isPrepend ? 'prepend' : 'append';
}

function findKeyProblem(entry: SettingsOf<typeof assignmentSchema>): KeyProblem {
  const { value, from, fromNamespace } = entry;
  if (value === null) return ['value', 'must not be null; to remove the field, write remove: true'];
  const hasValue = (value ?? from ?? fromNamespace) !== undefined;
  const [action, second] = (['append', 'prepend', 'remove'] as const).filter((key) => entry[key]);
  if (!action && !hasValue)
    return [undefined, 'needs one of value, from, fromNamespace, append, prepend and remove: true'];
  if (action && hasValue) return [action, 'cannot go with value, from or fromNamespace'];
  if (second) return [second, `cannot go with ${action ?? ''}; give it an entry of its own`];
  return from !== undefined && fromNamespace !== undefined
    ? ['fromNamespace', 'cannot go with from']
    : undefined;
}

function findValueProblem(assignment: Assignment): KeyProblem {
  const { field, value, append, mergeKey } = assignment;
  const listKey = listKeyOf(assignment);
  if (append?.includes(null)) return [listKey, 'must not hold null'];
  if (holdsText(field) && (append ?? typeof value === 'object'))
    return [append ? listKey : 'value', 'a label or annotation holds text, and no list or map'];
  const [repeated] = mergeKey === 'name' ? repeatedElements(append ?? [], mergeKey) : [];
  const name = elementId(repeated, mergeKey);
  return name === undefined ? undefined : [listKey, `two elements are named ${quote(name)}`];
}

function findPathProblem({ field, from }: Assignment): KeyProblem {
  if (hasInvalidKey(field)) return ['field', 'Kubernetes allows no such key'];
  if (!from || from.length === 0) return undefined;
  if (from.slice(commonPrefixLength(from, field)).includes(EVERY_ELEMENT))
    return ['from', 'it gives one value, so a [*] in it must be one that field has too'];
  return withFilterKeyPaths([from]).some((read) => pathsOverlap(read, field))
    ? ['from', 'it overlaps field, so a second pass would differ']
    : undefined;
}

/** Removing an element moves those after it, so neither the path nor `when` may depend on the rest of the list. */
function findRemovalProblem(assignment: Assignment): KeyProblem {
  const { field, remove, when } = assignment;
  if (remove && typeof field.at(-1) === 'number')
    return ['field', 'a second pass would remove the next element; write [name=x], or [*] with a when'];
  const readsRestOfList = (test: FieldTest): boolean =>
    commonPrefixLength(test.field, field) < field.length &&
    pathsOverlap(test.field, [...field.slice(0, -1), EVERY_ELEMENT]);
  return removesElements(assignment) && when.some(readsRestOfList)
    ? [
        'when',
        'it reads the list that loses elements, so a second pass would differ; start its path as field does',
      ]
    : undefined;
}

/** Checks whether an assignment removes elements of a list, as opposed to a key of a map. */
export function removesElements({ remove, field }: Assignment): boolean {
  return remove && isEveryOrFilter(field.at(-1) ?? '');
}

/** Checks whether a path names a label or an annotation, which can hold only text. */
export function holdsText(path: Path): boolean {
  return isLabelPath(path) || isAnnotationPath(path);
}

/** Returns the paths in the object whose values an assignment reads. */
export function valueReads({ from, when }: Assignment): Path[] {
  return [...(from ? [from] : []), ...when.map(({ field }) => field)];
}

/**
 * Returns an assignment as it acts on a Namespace object, where `fromNamespace` reads the object itself like `from`.
 */
export function asNamespaceAssignment(assignment: Assignment): Assignment {
  return { ...assignment, from: assignment.from ?? assignment.fromNamespace };
}

/** Returns the assignments of a `setFields` rule, or an empty list for a rule of another type. */
export function assignmentsOf({ type, config }: Pick<LoadedRule, 'type' | 'config'>): readonly Assignment[] {
  return type === 'setFields' ? (config as Assignment[]) : [];
}
