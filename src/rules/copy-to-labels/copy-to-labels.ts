import { own, sameContent, type JsonMap } from '../base/json.js';
import { applyEdits, type Edit } from '../base/patch.js';
import { EVERY, formatPath, isFanOut, valuesAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { isLabelKey, isLabelPrefix, LABEL_SYNTAX } from '../kubernetes/labels.js';
import { LABELS, labelsOf } from '../kubernetes/objects.js';
import { fieldTexts, isListCopy, labelFor, type LabelCopy } from './label-copy.js';
import { namespaceValue, readNamespacePath } from './namespace.js';
import {
  deny,
  type Change,
  type RuleType,
  type SettingsOf,
  type SettingsReader,
  type Verdict,
  type Write,
} from './rule.js';
import { pathSchema } from './schema-parts.js';

const MAX_ELEMENTS = 100;
/** Each stray label is a patch operation, and 3 MiB of them would exhaust memory. */
const MAX_UNDER_PREFIX = 1000;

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

export const copyToLabels: RuleType<Settings> = {
  key: 'copyToLabels',
  phase: 'mutate',
  schema,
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
      judge: (object, write) =>
        namespaceReads.length > 0 ? lookUpAndJudge(copies, object, write) : judge(copies, object, write),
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

  if (field.includes(EVERY) || (field.some(isFanOut) && isListCopy(copy))) {
    if (!isLabelPrefix(label))
      reader.refuse(
        [...at, 'label'],
        'a [*] path needs a label prefix that ends in "/", such as parent.example.com/',
      );
  } else if (field.length > 0 && !isLabelKey(label)) {
    reader.refuse(
      [...at, 'label'],
      `${quote(label)} is not a label key: after an optional domain and "/" come ${LABEL_SYNTAX}`,
    );
  }
  if (copy.fallback !== undefined && !labelFor(copy, copy.fallback)) {
    reader.refuse([...at, 'default'], `with encoding raw it must be a label value: ${LABEL_SYNTAX}`);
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

/** A label whose Namespace is not known is left as it is, default and all. */
async function lookUpAndJudge(copies: LabelCopy[], object: JsonMap, write: Write): Promise<Verdict> {
  const known: LabelCopy[] = [];
  const found: Edit[] = [];
  const warnings: string[] = [];
  for (const copy of copies) {
    const looked = copy.isFromNamespace ? await namespaceValue(copy.field, object, write) : {};
    if ('unknown' in looked) warnings.push(`label ${quote(copy.label)} is skipped, since ${looked.unknown}`);
    else known.push(copy);
    if ('value' in looked) found.push({ path: copy.field, value: looked.value });
  }
  const namespace = applyEdits({}, found);
  const verdict = judge(known, object, write, 'object' in namespace ? namespace.object : {});
  return { ...verdict, warnings: [...(verdict.warnings ?? []), ...warnings] };
}

function judge(copies: LabelCopy[], object: JsonMap, write: Write, namespace: JsonMap = {}): Verdict {
  const labels = labelsOf(object);
  const storedLabels = labelsOf(write.stored);
  const edits: Change[] = [];
  const warnings: string[] = [];
  const empty: string[] = [];

  function reconcile(copy: LabelCopy, key: string, value: string | undefined): void {
    if (own(labels, key) === value) return;
    const warning =
      own(labels, key) === own(storedLabels, key)
        ? undefined
        : `label ${quote(key)} follows ${formatPath(copy.field)}, and was corrected`;
    edits.push({ path: [...LABELS, key], value, warning });
  }

  for (const copy of copies) {
    const source = copy.isFromNamespace ? namespace : object;
    const { wanted, problem } = wantedLabels(copy, source);
    if (problem !== undefined) {
      if (changesField(write, copy)) return deny(problem);
      warnings.push(problem);
    }
    if (valuesAt(source, copy.field).some((value) => typeof value === 'object' && value !== null)) {
      warnings.push(`${formatPath(copy.field)} holds a list or map, which cannot be copied to a label`);
    }
    if (wanted.size === 0) empty.push(formatPath(copy.field));
    if (wanted.size === 0 && copy.keepWhenUnset) continue;

    const ownedKeys = keysOwnedBy(copy, labels);
    if (ownedKeys.length > MAX_UNDER_PREFIX) {
      const excess = `more than ${MAX_UNDER_PREFIX} labels start with ${copy.label}; remove them`;
      if (ownedKeys.length > keysOwnedBy(copy, storedLabels).length) return deny(excess);
      warnings.push(excess);
      continue;
    }
    for (const key of new Set([...wanted.keys(), ...ownedKeys])) reconcile(copy, key, wanted.get(key));
  }
  const state = edits.length > 0 ? 'labels differ from their fields' : 'labels agree with their fields';
  return {
    reason: empty.length > 0 ? `${state}; nothing to copy at ${empty.join(', ')}` : state,
    edits,
    warnings,
  };
}

function keysOwnedBy(copy: LabelCopy, labels: JsonMap): string[] {
  return isListCopy(copy) ? Object.keys(labels).filter((key) => key.startsWith(copy.label)) : [copy.label];
}

function wantedLabels(copy: LabelCopy, object: JsonMap): { wanted: Map<string, string>; problem?: string } {
  const found = fieldTexts(object, copy);
  // One label has room for one of the elements that `[name=x]` picks.
  const texts = found.length > 1 && !isListCopy(copy) ? found.slice(0, 1) : found;
  const wanted = new Map<string, string>();
  if (texts.length > MAX_ELEMENTS) {
    return {
      wanted,
      problem: `${formatPath(copy.field)} has ${texts.length} elements, and at most ${MAX_ELEMENTS} can become labels`,
    };
  }
  let problem: string | undefined;
  for (const text of texts) {
    const label = labelFor(copy, text);
    if (label) wanted.set(...label);
    else problem ??= `${formatPath(copy.field)}: ${quote(text)} cannot be a label: use ${LABEL_SYNTAX}`;
  }
  return { wanted, problem };
}

/** A request answers for what it submits, not for what was stored or what another rule filled in. */
function changesField({ submitted, stored }: Write, copy: LabelCopy): boolean {
  if (copy.isFromNamespace) return false;
  return !stored || !sameContent(fieldTexts(submitted, copy), fieldTexts(stored, copy));
}
