import { placesOf, type Place } from '../../base/elements.js';
import { isUnset, type Json, type JsonMap } from '../../base/json.js';
import { EVERY_ELEMENT, formatPath, listAt, stringAt, valueAt, type Path } from '../../base/paths.js';
import { quoteName } from '../../base/text.js';
import { looksHashed, safeLabel } from '../../kubernetes/labels.js';
import {
  hasInvalidKey,
  isLabelPath,
  isTerminating,
  OWNER_REFERENCES,
  sameKind,
  groupVersionKindOf,
  type GroupKind,
} from '../../kubernetes/objects.js';
import type { RuleType, SettingsOf } from '../framework/rule-type.js';
import type { Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { groupKindProperties, pathSchema } from '../framework/schema-parts.js';
import { fillSteps } from './steps.js';

const schema = {
  type: 'object',
  description: "Fills an unset field with the name of one of the object's owners.",
  additionalProperties: false,
  required: ['field', 'owner'],
  properties: {
    field: pathSchema,
    owner: {
      type: 'object',
      additionalProperties: false,
      required: ['group', 'kind'],
      properties: groupKindProperties,
    },
    dropOwner: {
      type: 'boolean',
      default: false,
      description:
        'Removes the owner reference once the field is stored. That ends garbage collection through it.',
    },
  },
} as const;

/** The rule type that fills an unset field with an owner's name. */
export const fillFromOwner: RuleType<SettingsOf<typeof schema>> = {
  key: 'fillFromOwner',
  phase: 'mutate',
  schema,
  compile({ field: fieldText, owner, dropOwner }, reader) {
    const field = reader.path(fieldText, ['field'], 'writeList');
    if (dropOwner && field.includes(EVERY_ELEMENT))
      reader.refuse(['dropOwner'], 'a field with [*] can name many owners, so it cannot tell which to drop');
    return {
      reads: [OWNER_REFERENCES],
      writes: dropOwner ? [field, OWNER_REFERENCES] : [field],
      sharedLists: [OWNER_REFERENCES],
      schemaHints: { samples: [{ path: field, value: 'name' }] },
      backfillChecks: {
        references(object) {
          return placesOf(object, field).flatMap(({ path }) => {
            const name = stringAt(object, path);
            return name === '' || (isLabelPath(field) && looksHashed(name))
              ? []
              : [{ field: path, target: owner, name }];
          });
        },
      },
      trigger: { create: true, update: 'anyChange', pairsElements: true },
      steps: () => fillSteps(field, owner, dropOwner),
      evaluate(object, write) {
        if (hasInvalidKey(field)) return { reason: `Kubernetes allows no ${formatPath(field)}` };
        const places = placesOf(object, field, write.stored);
        if (places.length === 0) return { reason: `${formatPath(field)} reaches no element` };
        const unset = places.filter(({ path }) => isUnset(valueAt(object, path)));
        if (unset.length > 0) return fillField(field, unset, owner, write);
        return dropOwner
          ? dropOwnerReference(field, owner, object, write)
          : { reason: `${formatPath(field)} is set` };
      },
    };
  },
};

function ownerName(reference: Json, owner: GroupKind): string {
  return sameKind(groupVersionKindOf(reference), owner) ? stringAt(reference, ['name']) : '';
}

function fillField(field: Path, unset: Place[], owner: GroupKind, { submitted, stored }: Write): Verdict {
  const neverSet = unset.filter(({ pairedPath }) => isUnset(pairedPath && valueAt(stored, pairedPath)));
  if (neverSet.length === 0) return { reason: `the update itself unsets ${formatPath(field)}` };
  if (isTerminating(stored)) return { reason: 'the object is being deleted' };
  // Read the submitted object, since an earlier rule may have dropped the owner reference.
  const name = listAt(submitted, OWNER_REFERENCES)
    .map((reference) => ownerName(reference, owner))
    .find((text) => text !== '');
  if (name === undefined) return { reason: `the object has no ${owner.kind} owner` };
  const value = isLabelPath(field) ? safeLabel(name) : name;
  const warning = `${formatPath(field)} set to ${quoteName(value)}, from its ${owner.kind} owner`;
  return {
    reason: `${formatPath(field)} is unset, and the object has a ${owner.kind} owner`,
    edits: neverSet.map(({ path }, index) => ({ path, value, warning: index === 0 ? warning : undefined })),
  };
}

function dropOwnerReference(field: Path, owner: GroupKind, object: JsonMap, { stored }: Write): Verdict {
  const name = stringAt(object, field);
  // The API server prunes a field that the schema lacks after admission, which would lose both links to the owner. So
  // the reference is dropped only once the field has been stored.
  if (name === '' || stringAt(stored, field) !== name)
    return { reason: `the owner stays until ${formatPath(field)} is stored` };
  const indexes = listAt(object, OWNER_REFERENCES).flatMap((reference, index) =>
    ownerName(reference, owner) === name ? [index] : [],
  );
  if (indexes.length === 0) return { reason: `${formatPath(field)} is set, and there is no owner to drop` };
  return {
    reason: `${formatPath(field)} is stored, so the owner reference can go`,
    edits: indexes.toReversed().map((index) => ({ path: [...OWNER_REFERENCES, index] })),
    warnings: [`the owner reference to ${owner.kind} ${quoteName(name)} was removed`],
  };
}
