import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, pathCovers, pathsOverlap, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { LABELS } from '../../kubernetes/objects.js';
import { webhookStep } from '../framework/cel-step.js';
import type { RuleType, SettingsOf, SettingsReader } from '../framework/rule-type.js';
import type { Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { pathSchema } from '../framework/schema-parts.js';
import { exemptionWarning } from '../framework/wildcards.js';
import { celEvaluatorOf, LEAVES, mayChangeFrozen } from './cel-checks.js';
import { IMMUTABLE } from './cel-comparison.js';
import { forbiddenChanges, type FrozenField } from './frozen-field.js';

const schema = {
  type: 'object',
  description: 'Denies changing or unsetting a field once it is set.',
  additionalProperties: false,
  required: ['fields'],
  properties: {
    fields: { type: 'array', minItems: 1, items: pathSchema },
    from: {
      enum: ['set', 'create'],
      default: 'set',
      description: 'create also denies setting a field that was unset when the object was created.',
    },
    except: {
      type: 'array',
      items: pathSchema,
      default: [],
      description: 'Paths under fields that stay free.',
    },
    exemptUsers: {
      type: 'array',
      items: { type: 'string', minLength: 1 },
      default: [],
      description: 'These users may correct a value.',
    },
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

/** With `force`, Flux deletes and recreates an object whose denial matches this, whatever the status code. */
const FLUX_IMMUTABLE_PATTERN = /is\simmutable|immutable\sfield/;

type Settings = SettingsOf<typeof schema>;

interface SetOnceConfig extends Pick<SettingsReader, 'selects'> {
  fields: FrozenField[];
  settings: Settings;
}

/** The rule type that freezes fields. */
export const setOnce: RuleType<Settings> = {
  key: 'setOnce',
  phase: 'validate',
  schema,
  compile(settings, reader) {
    const paths = settings.fields.flatMap((text, index) => readPaths(text, ['fields', index], reader));
    const except = settings.except.flatMap((text, index) =>
      readExcept(text, ['except', index], paths, reader),
    );
    const fields = paths.map((path) => ({
      path,
      except: except.filter((exceptPath) => pathsOverlap(exceptPath, path)),
      from: settings.from,
    }));
    const config = { fields, settings, selects: reader.selects };
    const [phrase] = FLUX_IMMUTABLE_PATTERN.exec(settings.message ?? '') ?? [];
    if (phrase !== undefined)
      reader.warn(
        ['message'],
        `Flux with force deletes an object whose denial says ${quote(phrase)}; reword it`,
      );
    for (const key of ['exemptUsers', 'exemptGroups'] as const)
      settings[key].forEach((name, index) => {
        const warning = exemptionWarning(name, key);
        if (warning !== undefined) reader.warn([key, index], warning);
      });
    return {
      reads: paths,
      ignoredPaths: except,
      writes: [],
      trigger: {
        create: false,
        update: settings.from === 'set' ? 'setValueChange' : 'anyChange',
        updateTests: (cel) => mayChangeFrozen(fields, cel),
      },
      steps: () => [webhookStep([], 'a path through a list', (cel) => cel.isCreate.not)],
      celEvaluator: celEvaluatorOf(fields, settings),
      evaluate: (object, write) => evaluate(config, object, write),
    };
  },
};

function readPaths(text: string, at: Path, reader: SettingsReader): Path[] {
  return reader.perContainerList(text).map((each) => each.path(text, at, 'readList'));
}

function readExcept(text: string, at: Path, fields: Path[], reader: SettingsReader): Path[] {
  const paths = readPaths(text, at, reader);
  // An empty path failed to parse, and has been reported already.
  if ([...paths, ...fields].some(({ length }) => length === 0)) return paths;
  const freed = fields.find((field) => paths.some((path) => pathCovers(path, field)));
  if (freed) reader.refuse(at, `it frees all of ${formatPath(freed)}, so that nothing of it is frozen`);
  else if (!fields.some((field) => paths.some((path) => pathsOverlap(path, field))))
    reader.refuse(at, `it is under none of the fields: write the whole path, from the top of the object`);
  return paths;
}

function evaluate({ fields, selects, settings }: SetOnceConfig, object: JsonMap, write: Write): Verdict {
  const { stored } = write;
  if (!stored) return { reason: 'a new object may set any value' };
  const changesByField = fields.map((field) => forbiddenChanges(field, stored, object));
  const changed = changesByField.flat();
  const leavesSelector = !selects(object, write) && selects(stored, write);
  if (changed.length === 0 && !leavesSelector) return { reason: 'no set value changes' };

  const reason = describeUpdate(changed, leavesSelector);
  const exemption = exemptionOf(settings, write);
  if (exemption !== undefined) {
    const allowed = `${reason}, which ${exemption} may do`;
    return { reason: allowed, warnings: [allowed] };
  }
  // The paths in `reason` include the object's own keys, which can be user data. The log gets only the rule's paths.
  const summary = describeUpdate(
    fields.filter((_, index) => changesByField[index]?.length),
    leavesSelector,
  );
  if (settings.message !== undefined) return { reason, denial: { message: settings.message, summary } };

  const causes = [
    ...changed.map(({ path, after }) => statusCause(path, after, IMMUTABLE)),
    ...(leavesSelector ? [statusCause(LABELS, valueAt(object, LABELS), `this ${LEAVES}`)] : []),
  ];
  return {
    reason,
    denial: {
      message: causes.map(({ field, message }) => `${field}: ${message}`).join(', '),
      summary,
      causes,
    },
  };
}

function describeUpdate(changed: readonly { path: Path }[], leavesSelector: boolean): string {
  return `the update ${[
    ...(changed.length > 0 ? [`changes ${changed.map(({ path }) => formatPath(path)).join(', ')}`] : []),
    ...(leavesSelector ? [LEAVES] : []),
  ].join(' and ')}`;
}

function statusCause(
  path: Path,
  value: Json | undefined,
  problem: string,
): { field: string; message: string } {
  return { field: formatPath(path), message: `Invalid value: ${quote(value ?? null)}: ${problem}` };
}

function exemptionOf(
  { exemptUsers, exemptGroups }: Settings,
  { user, userGroups }: Write,
): string | undefined {
  const group = exemptGroups.find((name) => userGroups.includes(name));
  if (group !== undefined) return `the group ${quote(group)}`;
  return exemptUsers.includes(user) ? `the user ${quote(user)}` : undefined;
}
