import { catchInputError, InputError } from '../../base/errors.js';
import type { Json, JsonMap } from '../../base/json.js';
import { parsePath, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { isLabelKey, isLabelValue } from '../../kubernetes/labels.js';
import { ANNOTATIONS, isAnnotationPath, kindName, resourceName, sameKind } from '../../kubernetes/objects.js';
import { isEmptySelector, selectorMatcher, type LabelMatcher } from '../../kubernetes/selectors.js';
import type { SettingsReader } from '../framework/rule-type.js';
import { selectorProperties } from '../framework/schema-parts.js';
import { pathWarning, selectorWarning } from '../framework/wildcards.js';
import { readFieldTests } from '../framework/when.js';
import { picksClasses, type ClaimConfig, type ClassKind } from './claim-config.js';
import type { SelectClassSettings } from './settings.js';

/** Deprecated annotations that name a class. Controllers still honour them, and some prefer them to the field. */
const LEGACY_CLASS_ANNOTATIONS = [
  {
    group: '',
    kind: 'PersistentVolumeClaim',
    field: 'storageClassName',
    key: 'volume.beta.kubernetes.io/storage-class',
  },
  {
    group: 'networking.k8s.io',
    kind: 'Ingress',
    field: 'ingressClassName',
    key: 'kubernetes.io/ingress.class',
  },
];

/** Parses the settings of a `selectClass` rule, and reports their errors and warnings through `reader`. */
export function readClaimConfig(settings: SelectClassSettings, reader: SettingsReader): ClaimConfig {
  const { selectorField, refFormat } = settings;
  if (selectorField === true) reader.refuse(['selectorField'], 'must be a path, or false');
  const selector =
    typeof selectorField === 'string' ? reader.path(selectorField, ['selectorField'], 'write') : undefined;
  const isSelectorText = isAnnotationPath(selector ?? []);
  const ref = reader.path(settings.refField, ['refField'], 'write');
  const config: ClaimConfig = {
    ...settings,
    selector,
    isSelectorText,
    ref,
    legacyRefs: LEGACY_CLASS_ANNOTATIONS.filter(
      (legacy) =>
        refFormat === 'name' &&
        ref.at(-1) === legacy.field &&
        reader.match.some((kind) => sameKind(kind, legacy)),
    ).map(({ group, kind, key }) => ({ group, kind, path: [...ANNOTATIONS, key] })),
    skipIfSetPaths: settings.skipIfSet.map((text, index) =>
      reader.path(text, ['skipIfSet', index], 'readList'),
    ),
    defaultSelector: readDefaultSelector(
      settings.defaultSelector as JsonMap | undefined,
      isSelectorText,
      reader,
    ),
    classes: settings.classes.map((kind, index) => readClassKind(kind, ['classes', index, 'where'], reader)),
    classKinds: readClassKinds(settings.classKinds, reader),
  };

  refuseContradictions(config, reader);
  warnOfRefField(config, reader);
  return config;
}

function refuseContradictions(config: ClaimConfig, reader: SettingsReader): void {
  if (!isLabelKey(config.namespaceAnnotation))
    reader.refuse(['namespaceAnnotation'], 'is not an annotation key');
  if (!picksClasses(config) && !reader.isGiven('classKinds')) {
    if (config.restrict)
      reader.refuse(['restrict'], 'needs classes or classKinds, or it would deny every class');
    if (!config.selector)
      reader.refuse(['selectorField'], 'with no selector to write, the rule needs classes or classKinds');
  }
  if (config.restrict && reader.hasObjectSelector)
    reader.refuse(
      ['restrict'],
      'cannot be combined with objectSelector, not even in exclude: a claim chooses its own labels',
    );
}

function warnOfRefField(config: ClaimConfig, reader: SettingsReader): void {
  const key = config.ref.at(-1);
  if (!picksClasses(config) || typeof key !== 'string') return;
  if (config.refFormat === 'object' && (key === 'name' || key.endsWith('ClassName')))
    reader.warn(['refField'], 'this looks like a name, and would be given a map; set refFormat: name');
  if (
    key === 'priorityClassName' &&
    !config.restrict &&
    reader.match.some((kind) => kindName(kind) === 'Pod')
  )
    reader.warn(
      ['refField'],
      "the API server refuses a Pod whose priority class a webhook set; match the workload's template",
    );
}

/** Parses one entry of `classes`. Classes are only read, so `where` may test their `status`, unlike a claim's paths. */
function readClassKind(
  kind: SelectClassSettings['classes'][number],
  at: Path,
  reader: SettingsReader,
): ClassKind {
  if (resourceName(kind) === 'secrets' && kind.where.length > 0)
    reader.refuse(at, "rules may not touch a Secret's data");
  const readPath = (text: string, key: Path): Path => {
    const path =
      catchInputError(
        () => parsePath(text),
        (problem) => reader.refuse(key, problem),
      ) ?? [];
    const warning = pathWarning(path);
    if (warning !== undefined) reader.warn(key, warning);
    return path;
  };
  return { ...kind, where: readFieldTests(kind.where, at, reader, readPath) };
}

function readClassKinds(selector: JsonMap | undefined, reader: SettingsReader): LabelMatcher | undefined {
  if (!selector) return undefined;
  const refuse = (problem: string): void => reader.refuse(['classKinds'], problem);
  if (!isEmptySelector(selector)) return catchInputError(() => strictMatcher(selector), refuse);
  refuse('must not be empty, or every CRD would be a kind of class');
  return undefined;
}

function readDefaultSelector(
  selector: JsonMap | undefined,
  isText: boolean,
  reader: SettingsReader,
): Json | undefined {
  if (!selector || isEmptySelector(selector)) return undefined;
  const isFlat = Object.values(selector).every((value) => typeof value === 'string');
  const unknownKey = Object.keys(selector).find((key) => !Object.hasOwn(selectorProperties, key));
  if (!isFlat && unknownKey !== undefined) {
    reader.refuse(
      ['defaultSelector', unknownKey],
      'a selector holds matchLabels and matchExpressions, or only labels with quoted values',
    );
    return undefined;
  }
  const compile = isText ? strictMatcher : selectorMatcher;
  const refuse = (problem: string): void => reader.refuse(['defaultSelector'], problem);
  const matcher = catchInputError(() => compile(selector), refuse);
  const warning = selectorWarning(matcher?.requirements ?? []);
  if (warning !== undefined) reader.warn(['defaultSelector'], warning);
  return matcher && selector;
}

/**
 * Compiles a selector, and throws unless its keys and values are valid in labels. Only those can be written as text.
 */
function strictMatcher(selector: JsonMap): LabelMatcher {
  const matcher = selectorMatcher(selector);
  for (const { key, values = [] } of matcher.requirements) {
    if (!isLabelKey(key)) throw new InputError(`${quote(key)} is not a label key`);
    for (const value of values)
      if (typeof value !== 'string' || !isLabelValue(value))
        throw new InputError(`${quote(value)} is not a label value`);
  }
  return matcher;
}
