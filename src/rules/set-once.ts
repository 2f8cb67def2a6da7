import { isUnset, sameContent, type JsonMap } from '../base/json.js';
import { formatPath, valueAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import type { RuleType, SettingsOf, Verdict, Write } from './rule.js';
import { pathSchema } from './schema-parts.js';

const schema = {
  type: 'object',
  description: 'Denies changing or unsetting a field once it is set.',
  additionalProperties: false,
  required: ['fields'],
  properties: {
    fields: { type: 'array', minItems: 1, items: pathSchema },
    exemptGroups: {
      type: 'array',
      items: { type: 'string' },
      default: [],
      description: 'Members of these groups may correct a value.',
    },
    message: {
      type: 'string',
      minLength: 1,
      description: 'Replaces the text of the denial, and makes it a 403.',
    },
  },
} as const;

/** Flux with `force` deletes and recreates an object whose denial holds one of these, whatever its code. */
const READ_AS_IMMUTABLE = /is\simmutable|immutable\sfield/;

type Settings = SettingsOf<typeof schema>;

export const setOnce: RuleType<Settings> = {
  key: 'setOnce',
  phase: 'validate',
  schema,
  compile(settings, reader) {
    const fields = settings.fields.map((text, index) => reader.path(text, ['fields', index]));
    const [phrase] = READ_AS_IMMUTABLE.exec(settings.message ?? '') ?? [];
    if (phrase !== undefined)
      reader.warn(
        ['message'],
        `Flux with force deletes an object whose denial says ${quote(phrase)}; reword it`,
      );
    return {
      reads: fields,
      writes: [],
      trigger: { create: false, update: 'setValueChange' },
      judge: (object, write) => judge(fields, settings, object, write),
    };
  },
};

function judge(fields: Path[], { exemptGroups, message }: Settings, object: JsonMap, write: Write): Verdict {
  if (!write.stored) return { reason: 'a new object may set any value' };
  const changed = fields.filter((field) => {
    const before = valueAt(write.stored, field);
    return !isUnset(before) && !sameContent(before, valueAt(object, field));
  });
  if (changed.length === 0) return { reason: 'no set value changes' };

  const reason = `the update changes ${changed.map(formatPath).join(', ')}`;
  const exemption = exemptGroups.find((group) => write.userGroups.includes(group));
  if (exemption !== undefined) {
    const allowed = `${reason}, which the group ${quote(exemption)} may do`;
    return { reason: allowed, warnings: [allowed] };
  }
  if (message !== undefined) return { reason, denial: { message } };

  const causes = changed.map((field) => ({
    field: formatPath(field),
    message: `Invalid value: ${quote(valueAt(object, field) ?? null)}: field is immutable`,
  }));
  return {
    reason,
    denial: { message: causes.map((cause) => `${cause.field}: ${cause.message}`).join(', '), causes },
  };
}
