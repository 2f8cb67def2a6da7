import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap, valueAt, type Path } from '../../base/paths.js';
import type { ServedResource } from '../../cluster/discovery.js';
import { ANNOTATIONS, LABELS } from '../../kubernetes/objects.js';
import { isFreeText, isScalarField, sampleValue, type Field } from './fields.js';

/** One rule of the starter file. */
export interface Example {
  /** What follows the kind in the rule's name. */
  name: string;
  type: string;
  settings: JsonMap;
  /** Lines that say what it does. */
  about: string[];
  /** Absent where no field of the kind suits, and a label or annotation stands in. */
  field?: Field;
}

/** What the examples are made from. */
export interface ExampleMaterial {
  served: ServedResource;
  fields: Field[];
  /** The resources among which the kind's classes may be. */
  neighbours: ServedResource[];
}

type Test = (field: Field) => boolean;
/** The first field to pass the earliest test that any passes. */
type Choose = (...tests: Test[]) => Field | undefined;

const DOMAIN = 'example.com';
/** A label shows its value to whoever may list the objects. */
const CONFIDENTIAL = /passw|secret|token|credential|key$/i;

/** One example of each rule type. No two write one field, and none reads what a later type writes. */
export function examplesFor(material: ExampleMaterial): Example[] {
  const { served, fields } = material;
  const first = (among: Field[], tests: Test[]): Field | undefined =>
    tests.map((test) => among.find(test)).find(Boolean);
  const taken: Path[] = [];
  const take: Choose = (...tests) => {
    const free = fields.filter(
      ({ path, standsAlone }) => standsAlone && !taken.some((other) => pathsOverlap(other, path)),
    );
    const field = first(free, tests);
    if (field) taken.push(field.path);
    return field;
  };
  // Those that read run after those that write, so they may use any field.
  const readable = fields.filter(
    (field) => isScalarField(field) && !CONFIDENTIAL.test(formatPath(field.path)),
  );
  const read: Choose = (...tests) => first(readable, tests);

  const classes = classExample(take, material);
  const names = nameExample(take);
  const owner = ownerExample(take, served);
  return [labelExample(read), defaultExample(take), freezeExample(read), owner, names, classes];
}

const annotation = (name: string): string => formatPath([...ANNOTATIONS, `${DOMAIN}/${name}`]);
const pathOr = (field: Field | undefined, fallback: string): string =>
  field ? formatPath(field.path) : fallback;
const isNearTop: Test = ({ path }) => path.length <= 2;
const isChoice: Test = ({ schema }) => schema.enum !== undefined;
const isText: Test = ({ type }) => type === 'string';
const all =
  (...tests: Test[]): Test =>
  (field) =>
    tests.every((test) => test(field));
const keyLike =
  (pattern: RegExp): Test =>
  ({ key }) =>
    pattern.test(key);
const isNeeded: Test = ({ isRequired }) => isRequired;

function labelExample(read: Choose): Example {
  const field = read(
    all(isNearTop, isText, isNeeded),
    all(isNearTop, isChoice),
    all(isNearTop, isText),
    isChoice,
    isText,
    all(),
  );
  const words = (field?.key ?? 'team')
    .replace(/([a-z\d])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const label = `${DOMAIN}/${(words ?? ['value']).join('-').slice(0, 63).replace(/-$/, '')}`;
  return {
    name: 'labels',
    type: 'copyToLabels',
    settings: { fields: [{ field: pathOr(field, annotation('team')), label }] },
    about: ['copyToLabels keeps a label equal to a field, so that kubectl get -l can select by it.'],
    field,
  };
}

function defaultExample(take: Choose): Example {
  // The API server fills in its own defaults first. Built-in kinds tell of most only in their descriptions.
  const isOpen: Test = (field) =>
    isScalarField(field) &&
    !field.isRequired &&
    !['kind', 'type', 'volumeMode'].includes(field.key) &&
    field.schema.default === undefined &&
    !/default/i.test(field.description) &&
    sampleValue(field) !== undefined;
  const field = take(
    all(isOpen, isNearTop, isChoice),
    all(isOpen, isNearTop, (each) => !isText(each)),
    isOpen,
  );
  const value: Json = (field && sampleValue(field)) ?? 'unassigned';
  return {
    name: 'defaults',
    type: 'setFields',
    settings: { fields: [{ field: pathOr(field, annotation('team')), value }] },
    about: ['setFields gives an absent field a value. With overwrite: true it enforces the value.'],
    field,
  };
}

function freezeExample(read: Choose): Example {
  const field = read(all(isNearTop, isText, isNeeded), all(isText, keyLike(/(Name|ID|Id)$/)), isText, all());
  return {
    name: 'frozen',
    type: 'setOnce',
    settings: { fields: [pathOr(field, annotation('team'))] },
    about: ['setOnce denies an update that changes or removes a field once it has a value.'],
    field,
  };
}

function ownerExample(take: Choose, { group }: ServedResource): Example {
  const field = take(
    all(
      isNearTop,
      isFreeText,
      keyLike(/^(?!display|external)[a-z][A-Za-z\d]*(?<!Class|Display|Account|scheduler)Name$/),
    ),
  );
  const owner = field
    ? { group, kind: field.key.charAt(0).toUpperCase() + field.key.slice(1, -'Name'.length) }
    : { group: DOMAIN, kind: 'Owner' };
  return {
    name: 'owner',
    type: 'fillFromOwner',
    settings: { field: pathOr(field, formatPath([...LABELS, `${DOMAIN}/owner-name`])), owner },
    about: [
      'fillFromOwner gives an unset field the name of an owner in metadata.ownerReferences.',
      "The owner's group and kind are a guess: put in the real ones.",
    ],
    field,
  };
}

function nameExample(take: Choose): Example {
  const field = take(all(isNearTop, isText, keyLike(/(^id|[a-z]Id|ID)$/)));
  return {
    name: 'names',
    type: 'normalizeName',
    settings: { format: 'label', ...(field && { suffixFrom: formatPath(field.path) }) },
    about: ['normalizeName turns a name such as "My App (EU)" into a valid one, when the object is created.'],
    field,
  };
}

function classExample(take: Choose, { neighbours }: ExampleMaterial): Example {
  const classOf = ({ key }: Field): ServedResource | undefined =>
    neighbours.find(({ kind }) => `${kind}Name`.toLowerCase() === key.toLowerCase());
  const has =
    (key: string): Test =>
    ({ schema }) =>
      valueAt(schema, ['properties', key]) !== undefined;
  const namesClass = all(isFreeText, keyLike(/[cC]lassName$/));
  const field = take(
    all(namesClass, (each) => classOf(each) !== undefined),
    all(keyLike(/^classRef$/), has('name'), has('kind'), has('apiVersion')),
    namesClass,
  );
  const selector = take(all(keyLike(/^classSelector$/), has('matchLabels')));
  const known = field && classOf(field);
  return {
    name: 'class',
    type: 'selectClass',
    settings: {
      selectorField: pathOr(selector, annotation('class-selector')),
      refField: pathOr(field, annotation('class')),
      refFormat: field?.type === 'object' ? 'object' : 'name',
      defaultSelector: { matchLabels: { [`${DOMAIN}/default`]: 'true' } },
      classes: known ? [{ group: known.group, kind: known.kind, resource: known.resource }] : [],
    },
    about: [
      'selectClass picks a class, such as a StorageClass, by its labels, for a new object that names none.',
      ...(known ? [] : ['It picks none until classes lists their kinds, each written as in match.']),
    ],
    field,
  };
}
