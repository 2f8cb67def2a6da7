import { InputError } from '../../base/errors.js';
import { isMap, isUnset, sameContent, type Json, type JsonMap } from '../../base/json.js';
import { formatPath, valueAt, type Path } from '../../base/paths.js';
import { quote, quoteName } from '../../base/text.js';
import { isLabelKey } from '../../kubernetes/labels.js';
import { isEmptySelector, selectorMatcher } from '../../kubernetes/selectors.js';
import type { Summary } from '../lookups.js';
import { NAMESPACES } from '../namespace.js';
import type { Change, RuleType, SettingsOf, SettingsReader, Verdict, Write } from '../rule.js';
import { pathSchema, resourceSchema, selectorProperties } from '../schema-parts.js';
import { ClassChoice } from './class-choice.js';
import { CLASS_ANNOTATIONS } from './class-ranking.js';

const schema = {
  type: 'object',
  description:
    'Gives a new claim a default class selector, and a reference to the best class that it selects.',
  additionalProperties: false,
  properties: {
    selectorField: { ...pathSchema, default: 'spec.classSelector' },
    refField: { ...pathSchema, default: 'spec.classRef' },
    skipIfSet: {
      type: 'array',
      items: pathSchema,
      default: ['spec.resourceRef'],
      description: 'Fields that mean the claim is already placed.',
    },
    namespaceAnnotation: {
      type: 'string',
      default: 'kube-usher.dev/default-class-selector',
      description: "Holds a namespace's default selector, as a=b,c=d.",
    },
    defaultSelector: {
      type: 'object',
      description: 'A label selector, for claims that get no other default.',
      properties: selectorProperties,
    },
    classes: {
      type: 'array',
      items: resourceSchema,
      default: [],
      description: 'The kinds of class to pick from. With none, only the selector is defaulted.',
    },
    onNoMatch: {
      enum: ['warn', 'deny'],
      default: 'warn',
      description: 'What happens to a claim whose selector matches no class.',
    },
  },
} as const;

const SAMPLE_REF: Json = { apiVersion: 'example.com/v1', kind: 'Class', name: 'name' };

type Settings = SettingsOf<typeof schema>;

interface Claim extends Pick<Settings, 'namespaceAnnotation' | 'classes' | 'onNoMatch'> {
  selector: Path;
  ref: Path;
  placed: Path[];
  defaultSelector?: Json;
}

export const selectClass: RuleType<Settings> = {
  key: 'selectClass',
  phase: 'mutate',
  schema,
  compile(settings, reader) {
    const claim: Claim = {
      ...settings,
      selector: reader.path(settings.selectorField, ['selectorField'], 'write'),
      ref: reader.path(settings.refField, ['refField'], 'write'),
      placed: settings.skipIfSet.map((text, index) => reader.path(text, ['skipIfSet', index])),
      defaultSelector: readDefaultSelector(settings.defaultSelector as JsonMap | undefined, reader),
    };
    if (!isLabelKey(settings.namespaceAnnotation))
      reader.refuse(['namespaceAnnotation'], 'is not an annotation key');
    return {
      reads: claim.placed,
      assumed: reader.isGiven('skipIfSet') ? [] : claim.placed,
      writes: [claim.selector, claim.ref],
      samples: [
        { path: claim.selector, value: claim.defaultSelector ?? { matchLabels: {} } },
        ...(settings.classes.length > 0 ? [{ path: claim.ref, value: SAMPLE_REF }] : []),
      ],
      // An UPDATE only gets back what it drops.
      trigger: { create: true, update: 'setValueChange' },
      watches: [
        { ...NAMESPACES, keepLabels: false, keepAnnotations: [settings.namespaceAnnotation] },
        ...settings.classes.map((kind) => ({
          ...kind,
          keepLabels: true,
          keepAnnotations: CLASS_ANNOTATIONS,
        })),
      ],
      judge: (object, write) =>
        write.stored ? carryOver(claim, object, write.stored) : place(claim, object, write),
    };
  },
};

function readDefaultSelector(selector: JsonMap | undefined, reader: SettingsReader): Json | undefined {
  if (!selector || isEmptySelector(selector)) return undefined;
  const isFlat = Object.values(selector).every((value) => typeof value === 'string');
  for (const key of isFlat ? [] : Object.keys(selector)) {
    if (!Object.hasOwn(schema.properties.defaultSelector.properties, key)) {
      reader.refuse(
        ['defaultSelector', key],
        'a selector holds matchLabels and matchExpressions, or only labels with quoted values',
      );
      return undefined;
    }
  }
  try {
    selectorMatcher(selector);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reader.refuse(['defaultSelector'], error.message);
  }
  return selector;
}

/** Unset, or a map or list of nothing else: `{}` and `{name: ""}` place no claim. */
function isBlank(value: Json | undefined): boolean {
  const pending = [value];
  for (const item of pending) {
    if (isUnset(item)) continue;
    if (typeof item !== 'object') return false;
    for (const child of Object.values(item)) pending.push(child);
  }
  return true;
}

/** Where the rule writes references, it knows that a class is told by its name. */
function refersToClass({ ref, classes }: Claim, object: JsonMap): boolean {
  const value = valueAt(object, ref);
  return !isBlank(classes.length > 0 && isMap(value) ? value.name : value);
}

async function place(claim: Claim, object: JsonMap, write: Write): Promise<Verdict> {
  const placedBy = refersToClass(claim, object)
    ? claim.ref
    : claim.placed.find((path) => !isBlank(valueAt(object, path)));
  if (placedBy) return { reason: `${formatPath(placedBy)} is set` };

  const choice = new ClassChoice(claim.classes, write);
  const edits: Change[] = [];
  const verdict = (reason: string): Verdict => ({
    reason,
    edits,
    warnings: choice.warnings,
    missingLookups: [...choice.missingLookups],
  });
  const refer = ({ apiVersion, kind, name, uid }: Summary, why: string): Verdict => {
    const described = `${kind} ${quoteName(name)}`;
    edits.push({
      path: claim.ref,
      value: { apiVersion, kind, name, ...(uid !== '' && { uid }) },
      warning: `${formatPath(claim.ref)} set to ${described}`,
      described,
    });
    return verdict(`${described} ${why}`);
  };

  let selector = valueAt(object, claim.selector);
  if (isEmptySelector(selector)) {
    selector = await choice.namespaceSelector(claim.namespaceAnnotation);
    const defaultClass = selector ? undefined : await choice.defaultClass();
    if (defaultClass) return refer(defaultClass, 'is the default class');
    selector ??= claim.defaultSelector;
    if (selector === undefined) return verdict('the claim has no selector, and there is no default');
    const warning = `${formatPath(claim.selector)} defaulted to ${quote(selector)}`;
    edits.push({ path: claim.selector, value: selector, warning });
  }
  if (claim.classes.length === 0)
    return verdict(
      `the claim ${edits.length > 0 ? 'had no' : 'has a'} selector, and the rule names no classes`,
    );

  const match = await choice.matchingClass(selector);
  if (typeof match !== 'string') return refer(match, 'is the best match for the selector');
  if (!write.lookups) return verdict('there are no classes to look in');
  const message = `${formatPath(claim.selector)} ${match}`;
  if (claim.onNoMatch === 'deny')
    return { ...verdict(message), denial: { message: `${message}: ${quote(selector ?? null)}` } };
  choice.warnings.push(message);
  return verdict(message);
}

/** `kubectl replace` sends the file again, without what admission added to it. */
function carryOver(claim: Claim, object: JsonMap, stored: JsonMap): Verdict {
  if (refersToClass(claim, object)) return { reason: 'an UPDATE never picks a class' };
  const [selector, storedSelector] = [valueAt(object, claim.selector), valueAt(stored, claim.selector)];
  const storedRef = valueAt(stored, claim.ref);
  const edits: Change[] = [];
  if (isEmptySelector(selector) && !isEmptySelector(storedSelector))
    edits.push({ path: claim.selector, value: storedSelector });
  if (refersToClass(claim, stored) && (isEmptySelector(selector) || sameContent(selector, storedSelector))) {
    edits.push({ path: claim.ref, value: storedRef });
  }
  return {
    reason: edits.length > 0 ? 'the update drops what the stored claim has' : 'an UPDATE never picks a class',
    edits: edits.map((edit) => ({
      ...edit,
      warning: `${formatPath(edit.path)} kept from the stored object`,
    })),
  };
}
