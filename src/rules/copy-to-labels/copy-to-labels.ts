import { EVERY_ELEMENT, isEveryOrFilter, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { isLabelKey, isLabelPrefix, LABEL_VALUE_HINT } from '../../kubernetes/labels.js';
import { isListCopy, labelFor, type LabelCopy } from '../framework/label-copy.js';
import { readNamespacePath } from '../framework/namespace.js';
import type { RuleType, SettingsOf, SettingsReader } from '../framework/rule-type.js';
import { pathSchema } from '../framework/schema-parts.js';
import { evaluateLabels, lookUpAndEvaluateLabels } from './evaluate-labels.js';
import { copyStep } from './steps.js';

const schema = {
  type: 'object',
  description: 'Keeps labels equal to fields, so that objects can be selected by those fields.',
  additionalProperties: false,
  required: ['fields'],
  properties: {
    fields: {
      type: 'array',
      minItems: 1,
      items: {
        type: ['string', 'object'],
        description:
          'A path, or {field or fromNamespace, label, default}. A path with [*] writes one label per element.',
        additionalProperties: false,
        properties: {
          field: pathSchema,
          fromNamespace: {
            ...pathSchema,
            description: "Instead of field: a label, an annotation or the name of the object's Namespace.",
          },
          label: {
            type: 'string',
            description: 'The whole label key; for a [*] path, a prefix ending in "/".',
          },
          default: { type: ['string', 'number', 'boolean'], description: 'Stands in for an unset field.' },
        },
      },
    },
    prefix: { type: 'string', default: '', description: 'Put before the path to make the label key.' },
    encoding: {
      enum: ['safe', 'raw', 'sha224'],
      default: 'safe',
      description: 'safe hashes values that are not valid in a label, raw denies them, sha224 hashes all.',
    },
    whenUnset: {
      enum: ['remove', 'keep'],
      default: 'remove',
      description: 'What becomes of the label of an unset field.',
    },
  },
} as const;

type Settings = SettingsOf<typeof schema>;

/** The rule type that keeps labels equal to fields. */
export const copyToLabels: RuleType<Settings> = {
  key: 'copyToLabels',
  phase: 'mutate',
  schema,
  handlesPlaceholders: true,
  compile(settings, reader) {
    const copies = settings.fields.map((entry, index) =>
      readCopy(entry, ['fields', index], settings, reader),
    );
    const fieldsOf = (isFromNamespace: boolean): Path[] =>
      copies.filter((copy) => copy.isFromNamespace === isFromNamespace).map(({ field }) => field);
    const namespaceReads = fieldsOf(true);
    return {
      reads: fieldsOf(false),
      namespaceReads,
      writes: [],
      labels: copies,
      trigger: { create: true, update: 'anyChange' },
      steps: (kind) => copies.map((copy) => copyStep(copy, kind)),
      evaluate: (object, write) =>
        namespaceReads.length > 0 || write.hasPlaceholders
          ? lookUpAndEvaluateLabels(copies, object, write)
          : evaluateLabels(copies, object, write),
    };
  },
};

function readCopy(
  entry: Settings['fields'][number],
  at: Path,
  settings: Settings,
  reader: SettingsReader,
): LabelCopy {
  const spec: Exclude<typeof entry, string> = typeof entry === 'string' ? { field: entry } : entry;
  const field = readSource(spec, at, reader);
  const label = spec.label ?? settings.prefix + (spec.field ?? spec.fromNamespace ?? '');
  const copy = {
    field,
    isFromNamespace: spec.fromNamespace !== undefined,
    label,
    encoding: settings.encoding,
    keepWhenUnset: settings.whenUnset === 'keep',
    fallback: spec.default === '' ? undefined : spec.default?.toString(),
  };

  if (field.includes(EVERY_ELEMENT) || (field.some(isEveryOrFilter) && isListCopy(copy))) {
    if (!isLabelPrefix(label))
      reader.refuse(
        [...at, 'label'],
        'a [*] path needs a label prefix that ends in "/", such as parent.example.com/',
      );
  } else if (field.length > 0 && !isLabelKey(label)) {
    reader.refuse(
      [...at, 'label'],
      `${quote(label)} is not a label key: after an optional domain and "/" come ${LABEL_VALUE_HINT}`,
    );
  }
  if (copy.fallback !== undefined && !labelFor(copy, copy.fallback)) {
    reader.refuse([...at, 'default'], `with encoding raw it must be a label value: ${LABEL_VALUE_HINT}`);
  }
  return copy;
}

function readSource(
  { field, fromNamespace }: { field?: string; fromNamespace?: string },
  at: Path,
  reader: SettingsReader,
): Path {
  if (fromNamespace === undefined && field !== undefined)
    return reader.path(field, [...at, 'field'], 'readList');
  if (field === undefined && fromNamespace !== undefined)
    return readNamespacePath(fromNamespace, [...at, 'fromNamespace'], reader);
  reader.refuse(at, 'needs one of field and fromNamespace');
  return [];
}
