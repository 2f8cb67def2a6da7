import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap, valueAt, type Path } from '../../base/paths.js';
import type { ServedResource } from '../../cluster/discovery.js';
import { ANNOTATIONS, LABELS } from '../../kubernetes/objects.js';
import { isFreeText, isScalarField, sampleValue, type Field } from './fields.js';

/** One rule of the starter file. */
export interface Example {
  /** The part of the rule's name that follows the kind. */
  nameSuffix: string;
  type: string;
  settings: JsonMap;
  /** The YAML comment that explains the rule. */
  commentLines: string[];
  /**
   * The field that the rule uses. Absent if the kind has no suitable field; a label or annotation may be used instead.
   */
  field?: Field;
  /** Otherwise the rule is commented out. */
  isActive?: boolean;
}

/** The resource and the fields that examples are generated from. */
export interface ExampleContext {
  served: ServedResource;
  fields: Field[];
  /** The resources to search for a class kind, such as StorageClass for a `storageClassName` field. */
  classCandidates: ServedResource[];
}

type FieldPredicate = (field: Field) => boolean;
/** Tries the predicates in order of preference, and returns the first field that matches, if any. */
type FieldPicker = (...predicates: FieldPredicate[]) => Field | undefined;

const DOMAIN = 'example.com';
/** Fields that examples avoid reading, since a label would show the value to anyone who may list the objects. */
const SENSITIVE_FIELD = /passw|secret|token|credential|key$/i;

const REQUIRE_EXAMPLE: Example = {
  nameSuffix: 'required',
  type: 'require',
  settings: { fields: [{ field: 'metadata.labels.owner', operator: 'Matches', values: ['?*'] }] },
  commentLines: [
    'require denies an object whose field fails a test. Here the label must not be absent or empty.',
  ],
};

/**
 * Returns one example of each rule type that needs no pod. No two write the same field, and none reads a field that a later type writes.
 */
export function examplesFor(context: ExampleContext): Example[] {
  const { served, fields } = context;
  const firstMatch = (candidates: Field[], predicates: FieldPredicate[]): Field | undefined =>
    predicates.map((predicate) => candidates.find(predicate)).find(Boolean);
  const writtenPaths: Path[] = [];
  const pickWritable: FieldPicker = (...predicates) => {
    const free = fields.filter(
      ({ path, isSafeToSet }) => isSafeToSet && !writtenPaths.some((other) => pathsOverlap(other, path)),
    );
    const field = firstMatch(free, predicates);
    if (field) writtenPaths.push(field.path);
    return field;
  };
  // copyToLabels and setOnce run after the rules that write fields, so they may read a field that another example
  // writes.
  const readable = fields.filter(
    (field) => isScalarField(field) && !SENSITIVE_FIELD.test(formatPath(field.path)),
  );
  const pickReadable: FieldPicker = (...predicates) => firstMatch(readable, predicates);

  const classes = classExample(pickWritable, context);
  const names = nameExample(pickWritable);
  const owner = ownerExample(pickWritable, served);
  return [
    labelExample(pickReadable),
    defaultExample(pickWritable),
    setOnceExample(pickReadable),
    REQUIRE_EXAMPLE,
    owner,
    names,
    classes,
  ];
}

const annotationPath = (name: string): string => formatPath([...ANNOTATIONS, `${DOMAIN}/${name}`]);
const pathOr = (field: Field | undefined, fallback: string): string =>
  field ? formatPath(field.path) : fallback;
const isNearTop: FieldPredicate = ({ path }) => path.length <= 2;
const isEnum: FieldPredicate = ({ schema }) => schema.enum !== undefined;
const isString: FieldPredicate = ({ type }) => type === 'string';
const allOf =
  (...predicates: FieldPredicate[]): FieldPredicate =>
  (field) =>
    predicates.every((predicate) => predicate(field));
const keyLike =
  (pattern: RegExp): FieldPredicate =>
  ({ key }) =>
    pattern.test(key);
const isRequiredField: FieldPredicate = ({ isRequired }) => isRequired;

function labelExample(pickReadable: FieldPicker): Example {
  const field = pickReadable(
    allOf(isNearTop, isString, isRequiredField),
    allOf(isNearTop, isEnum),
    allOf(isNearTop, isString),
    isEnum,
    isString,
    allOf(),
  );
  const words = (field?.key ?? 'team')
    .replace(/([a-z\d])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const label = `${DOMAIN}/${(words ?? ['value']).join('-').slice(0, 63).replace(/-$/, '')}`;
  return {
    nameSuffix: 'labels',
    type: 'copyToLabels',
    settings: { fields: [{ field: pathOr(field, annotationPath('team')), label }] },
    commentLines: ['copyToLabels keeps a label equal to a field, so that kubectl get -l can select by it.'],
    field,
    isActive: true,
  };
}

function defaultExample(pickWritable: FieldPicker): Example {
  // Avoid fields with a default, which the API server applies first. Built-in kinds mention most defaults only in the
  // field's description.
  const canSetDefault: FieldPredicate = (field) =>
    isScalarField(field) &&
    !field.isRequired &&
    !['kind', 'type', 'volumeMode'].includes(field.key) &&
    field.schema.default === undefined &&
    !/default/i.test(field.description) &&
    sampleValue(field) !== undefined;
  const field = pickWritable(
    allOf(canSetDefault, isNearTop, isEnum),
    allOf(canSetDefault, isNearTop, (each) => !isString(each)),
    canSetDefault,
  );
  const value: Json = (field && sampleValue(field)) ?? 'unassigned';
  return {
    nameSuffix: 'defaults',
    type: 'setFields',
    settings: { fields: [{ field: pathOr(field, annotationPath('team')), value }] },
    commentLines: ['setFields gives an absent field a value. With overwrite: true it enforces the value.'],
    field,
  };
}

function setOnceExample(pickReadable: FieldPicker): Example {
  const field = pickReadable(
    allOf(isNearTop, isString, isRequiredField),
    allOf(isString, keyLike(/(Name|ID|Id)$/)),
    isString,
    allOf(),
  );
  return {
    nameSuffix: 'frozen',
    type: 'setOnce',
    settings: { fields: [pathOr(field, annotationPath('team'))] },
    commentLines: ['setOnce denies an update that changes or removes a field once it has a value.'],
    field,
  };
}

function ownerExample(pickWritable: FieldPicker, { group }: ServedResource): Example {
  const field = pickWritable(
    allOf(
      isNearTop,
      isFreeText,
      keyLike(/^(?!display|external)[a-z][A-Za-z\d]*(?<!Class|Display|Account|scheduler)Name$/),
    ),
  );
  const owner = field
    ? { group, kind: field.key.charAt(0).toUpperCase() + field.key.slice(1, -'Name'.length) }
    : { group: DOMAIN, kind: 'Owner' };
  return {
    nameSuffix: 'owner',
    type: 'fillFromOwner',
    settings: { field: pathOr(field, formatPath([...LABELS, `${DOMAIN}/owner-name`])), owner },
    commentLines: [
      'fillFromOwner gives an unset field the name of an owner in metadata.ownerReferences.',
      "The owner's group and kind are a guess: put in the real ones.",
    ],
    field,
  };
}

function nameExample(pickWritable: FieldPicker): Example {
  const field = pickWritable(allOf(isNearTop, isString, keyLike(/(^id|[a-z]Id|ID)$/)));
  return {
    nameSuffix: 'names',
    type: 'normalizeName',
    settings: { format: 'label', ...(field && { suffixFrom: formatPath(field.path) }) },
    commentLines: [
      'normalizeName turns a name such as "My App (EU)" into a valid one, when the object is created.',
    ],
    field,
  };
}

function classExample(pickWritable: FieldPicker, { classCandidates }: ExampleContext): Example {
  const classOf = ({ key }: Field): ServedResource | undefined =>
    classCandidates.find(({ kind }) => `${kind}Name`.toLowerCase() === key.toLowerCase());
  const hasProperty =
    (key: string): FieldPredicate =>
    ({ schema }) =>
      valueAt(schema, ['properties', key]) !== undefined;
  const namesClass = allOf(isFreeText, keyLike(/[cC]lassName$/));
  const field = pickWritable(
    allOf(namesClass, (each) => classOf(each) !== undefined),
    allOf(keyLike(/^classRef$/), hasProperty('name'), hasProperty('kind'), hasProperty('apiVersion')),
    namesClass,
  );
  const selector = pickWritable(allOf(keyLike(/^classSelector$/), hasProperty('matchLabels')));
  const classResource = field && classOf(field);
  return {
    nameSuffix: 'class',
    type: 'selectClass',
    settings: {
      selectorField: pathOr(selector, annotationPath('class-selector')),
      refField: pathOr(field, annotationPath('class')),
      refFormat: field?.type === 'object' ? 'object' : 'name',
      defaultSelector: { matchLabels: { [`${DOMAIN}/default`]: 'true' } },
      classes: classResource
        ? [{ group: classResource.group, kind: classResource.kind, resource: classResource.resource }]
        : [],
    },
    commentLines: [
      'selectClass picks a class, such as a StorageClass, by its labels, for a new object that names none.',
      ...(classResource ? [] : ['It picks none until classes lists their kinds, each written as in match.']),
    ],
    field,
  };
}
