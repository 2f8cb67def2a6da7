import { commonPrefixLength, withFilterKeyPaths } from '../../base/elements.js';
import type { Json } from '../../base/json.js';
import { EVERY_ELEMENT, pathsOverlap, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { hasInvalidKey, isAnnotationPath, isLabelPath } from '../../kubernetes/objects.js';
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
  field: Path;
  value?: Json;
  from?: Path;
  fromNamespace?: Path;
  append?: readonly Json[];
  /** The key that identifies the elements of `append`. */
  mergeKey: string;
  overwrite: boolean;
  when: readonly FieldTest[];
}

/** Parses an entry that has passed its schema, and reports an error if it cannot work or is not idempotent. */
export function readAssignment(
  entry: SettingsOf<typeof assignmentSchema>,
  at: Path,
  reader: SettingsReader,
): Assignment {
  const { from, fromNamespace, overwrite } = entry;
  const field = reader.path(entry.field, [...at, 'field'], 'writeList');
  const append = entry.append as Json[] | undefined;
  const assignment: Assignment = {
    field,
    value: entry.value as Json | undefined,
    from: from === undefined ? undefined : reader.path(from, [...at, 'from'], 'readList'),
    fromNamespace:
      fromNamespace === undefined
        ? undefined
        : readNamespacePath(fromNamespace, [...at, 'fromNamespace'], reader),
    append,
    mergeKey: mergeKeyOf(field, append ?? []),
    overwrite,
    when: readFieldTests(entry.when, [...at, 'when'], reader),
  };
  const [key, problem] =
    (assignment.field.length > 0 &&
      (findKeyProblem(assignment) ?? findValueProblem(assignment) ?? findPathProblem(assignment))) ||
    [];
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
      [...at, 'append'],
      `two elements have the ${mergeKey} ${quote(elementId(element, mergeKey) ?? '')}, so only the first is appended`,
    );
  return { ...assignment, append: append?.filter((element) => !repeated.includes(element)) };
}

type KeyProblem = [key: string | undefined, problem: string] | undefined;

function findKeyProblem({ value, from, fromNamespace, append }: Assignment): KeyProblem {
  if (value === null) return ['value', 'must not be null; no rule removes a field'];
  const hasValue = (value ?? from ?? fromNamespace) !== undefined;
  if (!append && !hasValue) return [undefined, 'needs one of value, from, fromNamespace and append'];
  if (append && hasValue) return ['append', 'cannot go with value, from or fromNamespace'];
  return from && fromNamespace ? ['fromNamespace', 'cannot go with from'] : undefined;
}

function findValueProblem({ field, value, append, mergeKey }: Assignment): KeyProblem {
  if (append?.includes(null)) return ['append', 'must not hold null'];
  if (holdsText(field) && (append ?? typeof value === 'object'))
    return [append ? 'append' : 'value', 'a label or annotation holds text, and no list or map'];
  const [repeated] = mergeKey === 'name' ? repeatedElements(append ?? [], mergeKey) : [];
  const name = elementId(repeated, mergeKey);
  return name === undefined ? undefined : ['append', `two elements are named ${quote(name)}`];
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
