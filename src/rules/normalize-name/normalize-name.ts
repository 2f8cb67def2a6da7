import { nonEmptyTextOf, type JsonMap } from '../../base/json.js';
import { formatPath, stringAt, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { all, any, concat, type Expr } from '../../cel/expression.js';
import { matches } from '../../cel/values.js';
import {
  compassStem,
  hexDigest,
  isValidName,
  NAME_FORMATS,
  readableStem,
  trimStem,
} from '../../kubernetes/names.js';
import { NAME, nameOf, ORIGINAL_NAME } from '../../kubernetes/objects.js';
import type { CelContext } from '../framework/cel-context.js';
import { webhookStep } from '../framework/cel-step.js';
import type { RuleType, SettingsOf } from '../framework/rule-type.js';
import { deny, type Change, type Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { pathSchema } from '../framework/schema-parts.js';

const GENERATE_NAME: Path = ['metadata', 'generateName'];

const HASH_LENGTH = 8;
/** The API server keeps at most 58 characters of a generateName and adds 5. */
const GENERATED = { kept: 58, added: 5 };

const schema = {
  type: 'object',
  description: 'Turns a name from another system into a DNS-1123 name, on CREATE.',
  additionalProperties: false,
  properties: {
    format: {
      enum: ['subdomain', 'label'],
      default: 'subdomain',
      description: 'subdomain: 253 characters, dots allowed. label: 63, no dots.',
    },
    maxLength: {
      type: 'integer',
      minimum: HASH_LENGTH + 2,
      maximum: NAME_FORMATS.subdomain.maxLength,
      description: 'A lower limit, for names that become part of other names.',
    },
    algorithm: { enum: ['readable', 'compass'], default: 'readable', description: 'How the stem is made.' },
    suffixFrom: { ...pathSchema, description: 'A field that holds a stable ID, whose hash ends the name.' },
    when: {
      enum: ['invalid', 'always'],
      default: 'invalid',
      description: "always also suffixes a valid name that does not end in its ID's hash.",
    },
    action: {
      enum: ['rename', 'deny'],
      default: 'rename',
      description: 'deny refuses the name and states the one to use.',
    },
  },
} as const;

type Settings = SettingsOf<typeof schema>;
type NamingConfig = Settings & { maxLength: number; idField?: Path };

/** The rule type that gives a new object a name that Kubernetes accepts. */
export const normalizeName: RuleType<Settings> = {
  key: 'normalizeName',
  phase: 'mutate',
  schema,
  compile(settings, reader) {
    const formatLimit = NAME_FORMATS[settings.format].maxLength;
    const { suffixFrom, maxLength = formatLimit } = settings;
    const idField = suffixFrom === undefined ? undefined : reader.path(suffixFrom, ['suffixFrom']);
    if (maxLength > formatLimit)
      reader.refuse(['maxLength'], `a ${settings.format} has at most ${formatLimit} characters`);
    if (settings.when === 'always' && !idField)
      reader.refuse(['when'], 'always needs suffixFrom, the ID whose hash ends the name');
    const naming = { ...settings, maxLength, idField };
    const paths = { reads: idField ? [idField] : [], writes: [NAME, GENERATE_NAME, ORIGINAL_NAME] };
    return {
      ...paths,
      trigger: { create: true, update: 'never' },
      steps: () => [webhookStep(paths.writes, 'a name to change', (cel) => mayAct(naming, cel))],
      evaluate: (object, write) => evaluate(naming, object, write),
      backfillChecks: {
        whyUnfixable(object, kind) {
          const name = normalizedName(naming, object, kind);
          return (
            name &&
            `the name is not in normal form, and cannot be changed; a new object would be named "${name}"`
          );
        },
      },
    };
  },
};

function evaluate(
  naming: NamingConfig,
  object: JsonMap,
  { stored, kind, canRename, whyNameStays }: Write,
): Verdict {
  if (stored) return { reason: 'names are normalized on CREATE only' };
  const name = normalizedName(naming, object, kind);
  const prefix = normalizedGenerateName(naming, object, kind);
  const edits: Change[] = [];

  if (name !== undefined) {
    const refusal = `the name ${quote(nameOf(object))} is not allowed: use "${name}"`;
    if (naming.action === 'deny') return deny(NAME, refusal, 'metadata.name is not in normal form');
    const keepReason = whyNameStays?.(name);
    if (keepReason !== undefined) {
      const reason = `not renamed to "${name}", since ${keepReason}; change the name in both places`;
      return { reason, warnings: [reason] };
    }
    if (!canRename)
      return deny(
        NAME,
        `${refusal}. Only a plain create can be renamed safely; "kube-usher mutate" renames manifests`,
        'metadata.name is not in normal form, and only a plain create can be renamed',
      );
    edits.push(
      { path: NAME, value: name, warning: `renamed to "${name}"` },
      { path: ORIGINAL_NAME, value: nameOf(object) },
    );
  }
  if (prefix !== undefined) {
    if (naming.action === 'deny')
      return deny(
        GENERATE_NAME,
        `the generateName ${quote(stringAt(object, GENERATE_NAME))} is not allowed: use "${prefix}"`,
        'metadata.generateName is not in normal form',
      );
    edits.push({ path: GENERATE_NAME, value: prefix, warning: `generateName changed to "${prefix}"` });
  }
  return {
    reason:
      edits.length > 0
        ? `${formatPath(edits[0]?.path ?? NAME)} is not in normal form`
        : 'the name is in normal form',
    edits,
  };
}

/** Returns the name that the object should have, or `undefined` if it has none or needs no change. */
function normalizedName(naming: NamingConfig, object: JsonMap, kind: string): string | undefined {
  const name = nameOf(object);
  if (name === '') return undefined;
  const id = naming.idField && nonEmptyTextOf(valueAt(object, naming.idField));
  const suffix = `-${hexDigest('sha256', id ?? name).slice(0, HASH_LENGTH)}`;
  const lacksSuffix = naming.when === 'always' && id !== undefined && !name.endsWith(suffix);
  if (!lacksSuffix && isValidName(name, naming.format, naming.maxLength)) return undefined;
  return stemOf(naming, name, kind, naming.maxLength - suffix.length) + suffix;
}

/** Returns the `generateName` that the object should have, or `undefined` if it has none or needs no change. */
function normalizedGenerateName(naming: NamingConfig, object: JsonMap, kind: string): string | undefined {
  const prefix = stringAt(object, GENERATE_NAME);
  const limit = generateNameLimit(naming);
  if (prefix === '' || (!prefix.endsWith('.') && isValidName(`${prefix}x`, naming.format, limit + 1)))
    return undefined;
  const separator = /[\p{L}\p{M}\p{N}]$/u.test(prefix.slice(-2)) ? '' : '-';
  return stemOf(naming, prefix, kind, Math.min(limit, GENERATED.kept) - separator.length) + separator;
}

function generateNameLimit({ maxLength }: NamingConfig): number {
  return maxLength >= GENERATED.kept + GENERATED.added ? maxLength : maxLength - GENERATED.added;
}

function stemOf({ algorithm, format }: NamingConfig, name: string, kind: string, length: number): string {
  const stem = algorithm === 'compass' ? compassStem(name) : readableStem(name, format);
  return trimStem(stem, length) || trimStem(kind.toLowerCase(), length);
}

/**
 * Returns a CEL condition that holds when `normalizedName` or `normalizedGenerateName` may change something. CEL cannot
 * compute hashes, so with `when: always` it holds for every named object that has an ID.
 */
function mayAct(naming: NamingConfig, { object, isCreate }: CelContext): Expr {
  const { pattern } = NAME_FORMATS[naming.format];
  const isSetAndNot = (path: Path, name: string, isNormal: (text: Expr) => Expr): Expr =>
    object.field(path).text.bind(name, (text) => all(text.is('!=', ''), isNormal(text).not));
  const limit = generateNameLimit(naming);
  const badPrefix = isSetAndNot(GENERATE_NAME, 'prefix', (text) => {
    const prefix = text.atMost(limit);
    const makesName = concat('string', prefix, 'x').call('matches', 'bool', pattern.source);
    return all(text.isLongerThan(limit).not, prefix.call('endsWith', 'bool', '.').not, makesName);
  });
  const badName = isSetAndNot(NAME, 'name', (name) => matches(name, pattern, naming.maxLength));
  const id = naming.when === 'always' && naming.idField && object.field(naming.idField);
  return all(isCreate, any(badName, badPrefix, id && any(object.field(NAME).isBlank, id.isBlank).not));
}
