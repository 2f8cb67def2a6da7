import { placesOf } from '../../base/elements.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, valueAt, type Path } from '../../base/paths.js';
import { quote, quoteName } from '../../base/text.js';
import { all } from '../../cel/expression.js';
import { withoutGuards } from '../../cel/limits.js';
import { listPrefix } from '../../cel/view.js';
import { DOCKER_HUB, parsePrefix } from '../../kubernetes/images.js';
import { isTerminating, kindName, sameKind } from '../../kubernetes/objects.js';
import { isPlaceholder } from '../../kubernetes/placeholders.js';
import { isInEphemeralContainer, POD } from '../../kubernetes/pods.js';
import type { Behaviour } from '../framework/behaviour.js';
import { isTerminating as celIsTerminating } from '../framework/cel-context.js';
import type { CelStep } from '../framework/cel-step.js';
import { MAX_GLOB_TEXT } from '../framework/cel-when.js';
import type { LoadedRule, RuleType, SettingsOf, SettingsReader } from '../framework/rule-type.js';
import { placeholderReason } from '../framework/unresolved-values.js';
import type { Change, Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { patternOf, prefixMatching, rewritten, type Prefix } from './prefixes.js';

const schema = {
  type: 'object',
  description: "Moves containers' images to another registry, such as a mirror.",
  additionalProperties: false,
  required: ['prefixes'],
  properties: {
    prefixes: {
      type: 'array',
      minItems: 1,
      description: 'The first that matches an image is used.',
      items: {
        type: 'object',
        additionalProperties: false,
        required: ['from', 'to'],
        properties: {
          from: {
            type: 'string',
            description: 'A host, and any whole parts after it, such as docker.io or quay.io/team.',
          },
          to: { type: 'string', description: 'What replaces it, such as mirror.example.com/hub.' },
        },
      },
    },
  },
} as const;

type Settings = SettingsOf<typeof schema>;

const IMAGE = '$container.image';

/** The rule type that sends images to another registry. */
export const rewriteImages: RuleType<Settings> = {
  key: 'rewriteImages',
  phase: 'mutate',
  schema,
  isAboutPods: true,
  handlesPlaceholders: true,
  sharedFields: { whyConflict },
  compile(settings, reader) {
    const prefixes = readPrefixes(settings, reader);
    for (const kind of reader.pod ? [] : reader.match.map(kindName))
      reader.refuse([], `${kind} has no pod template; in match, give it a podTemplate or leave it out`);
    const fields = reader.pod
      ? reader.perContainerList(IMAGE).map((each) => each.path(IMAGE, [], 'writeList'))
      : [];
    const ephemeral = fields.filter(isInEphemeralContainer);
    return {
      ...behaviourOf(
        fields.filter((field) => !ephemeral.includes(field)),
        prefixes,
        true,
      ),
      ephemeral: ephemeral.length > 0 ? behaviourOf(ephemeral, prefixes, false) : undefined,
    };
  },
};

function readPrefixes(settings: Settings, reader: SettingsReader): Prefix[] {
  const prefixes = settings.prefixes.map((entry, index) => {
    const read = (key: 'from' | 'to'): string[] => {
      const parts = parsePrefix(entry[key]);
      const example = parsePrefix(`${DOCKER_HUB}/${entry[key]}`)
        ? `docker.io/library/${entry[key]} or docker.io/${entry[key]}`
        : 'quay.io or quay.io/team';
      if (!parts)
        reader.refuse(
          ['prefixes', index, key],
          `${quote(entry[key])} must be a host and any whole parts, with no tag, * or final /, such as ${example}`,
        );
      return parts ?? [];
    };
    return { from: read('from'), to: read('to') };
  });
  if (prefixes.some(({ from, to }) => from.length === 0 || to.length === 0)) return [];
  for (const [index, { from, to }] of prefixes.entries()) {
    const again = prefixMatching(to, prefixes);
    if (again)
      reader.refuse(
        ['prefixes', index, 'to'],
        `${whyRewrittenAgain(to, again)}; choose a to that no from matches`,
      );
    const earlier = prefixes.findIndex((other) =>
      `${from.join('/')}/`.startsWith(`${other.from.join('/')}/`),
    );
    if (earlier < index)
      reader.warn(
        ['prefixes', index, 'from'],
        `prefixes[${earlier}] matches all of these images first; put this one before it`,
      );
  }
  return prefixes;
}

function whyRewrittenAgain(to: readonly string[], { from }: Prefix): string {
  return `images under ${to.join('/')} would be rewritten again, by from: ${from.join('/')}`;
}

function whyConflict(earlier: LoadedRule, later: LoadedRule): string | undefined {
  for (const [first, second] of [
    [earlier, later],
    [later, earlier],
  ] as const)
    for (const { to } of first.config as Prefix[]) {
      const again = prefixMatching(to, second.config as Prefix[]);
      if (again)
        return `${whyRewrittenAgain(to, again)} in rule "${second.name}"; choose a to that no from matches`;
    }
  return undefined;
}

function behaviourOf(fields: Path[], prefixes: Prefix[], create: boolean): Behaviour {
  return {
    reads: [],
    writes: fields,
    whyChanges(value) {
      const image = rewritten(value, prefixes);
      return image && `write the image ${quote(value)} as ${quoteName(image)}`;
    },
    config: prefixes,
    backfillChecks: { mayRestart: true },
    trigger: { create, update: 'anyChange', pairsElements: true },
    steps: () => [stepOf(fields, prefixes)],
    evaluate: (object, write) => evaluate(fields, prefixes, object, write),
  };
}

function evaluate(
  fields: readonly Path[],
  prefixes: readonly Prefix[],
  object: JsonMap,
  write: Write,
): Verdict {
  const { stored, repairs } = write;
  if (isTerminating(stored)) return { reason: 'the object is being deleted' };
  if (repairs === 'metadata') return { reason: 'changing an image would restart a workload' };
  const isPod = sameKind(write, POD);
  const edits: Change[] = [];
  const unresolved: Path[] = [];
  for (const { path, pairedPath } of fields.flatMap((field) => placesOf(object, field, stored))) {
    const [current, before] = [valueAt(object, path), pairedPath && valueAt(stored, pairedPath)];
    if (current === before && !repairs) continue;
    const value = rewritten(current, prefixes);
    if (write.hasPlaceholders && isPlaceholder(current)) unresolved.push(path);
    if (value === undefined) continue;
    // A backfill leaves running Pods alone: their controller replaces them once its template has changed.
    edits.push({
      path,
      value,
      warning: `${formatPath(path)} was rewritten to ${quoteName(value)}`,
      restores: value === before,
      isUpdatable: isPod && !repairs,
    });
  }
  return {
    reason:
      edits.length > 0
        ? 'a prefix matches'
        : `no prefix matches an image${stored ? ' that the update changes' : ''}`,
    edits,
    warnings: unresolved.map((path) => `${formatPath(path)} is skipped, since ${placeholderReason('it')}`),
    undecided: unresolved.length > 0 ? unresolved : undefined,
  };
}

function stepOf(writes: Path[], prefixes: readonly Prefix[]): CelStep {
  const [field = [], ...others] = writes;
  return {
    field,
    otherLists: others.map((path) => listPrefix(path) ?? []),
    writes,
    whyWebhook: 'an image to rewrite',
    isWebhookOnly: true,
    applies: (cel) => celIsTerminating(cel).not,
    actions({ object }) {
      const image = object.field(field).text.limited(MAX_GLOB_TEXT);
      // The pattern for Docker Hub takes `localhost/app` for `team/app`, and RE2 has no lookahead to rule that out.
      const excludesLocal =
        prefixes.some(({ from }) => from.join('/') === DOCKER_HUB) &&
        prefixes.every(({ from }) => from[0] !== 'localhost');
      const isLocal = withoutGuards(image).call('startsWith', 'bool', 'localhost/');
      return [
        { when: all(image.call('matches', 'bool', patternOf(prefixes)), excludesLocal && isLocal.not) },
      ];
    },
  };
}
