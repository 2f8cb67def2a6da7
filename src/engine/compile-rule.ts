import { catchInputError } from '../base/errors.js';
import { isMap, type Json } from '../base/json.js';
import { childAt, EVERY_ELEMENT, parsePath, pathsOverlap, type Path } from '../base/paths.js';
import { ANNOTATIONS, hasInvalidKey, LABELS, resourceName, type Resource } from '../kubernetes/objects.js';
import { namespaceWatch } from '../rules/framework/namespace.js';
import { RULE_TYPES } from '../rules/registry.js';
import type { SettingsReader } from '../rules/framework/rule-type.js';
import { pathWarning } from '../rules/framework/wildcards.js';
import { compileSelector, type ScopeSelector } from './compile-selector.js';
import { ruleSchema, type CommonSettings } from './rules-schema.js';
import { createLazyValidator } from './schema-check.js';
import { isSelected } from './scope.js';
import type { Rule, Selectors } from './rule.js';

/** Callbacks that collect a rule's errors and warnings. Their `at` is the path of the key within the rule. */
export type Diagnostics = Pick<SettingsReader, 'refuse' | 'warn'>;

/** Every token review and access review goes through these groups, including those for the webhook's own Pods. */
const DEADLOCKING_GROUPS = ['authentication.k8s.io', 'authorization.k8s.io'];
const SECRET_DATA: Path[] = [
  ['data'],
  ['stringData'],
  [...ANNOTATIONS, 'kubectl.kubernetes.io/last-applied-configuration'],
];

const checkRule = createLazyValidator(ruleSchema, [
  'namespaceSelector',
  'objectSelector',
  ...RULE_TYPES.map(({ key }) => key),
]);

/**
 * Compiles one rule from a rules file and reports each of its problems. Returns `undefined` if the rule fails its
 * schema or does not have exactly one type. After other errors it still returns a rule, which the caller must drop.
 */
export function compileRule(source: Json, { refuse, warn }: Diagnostics): Rule | undefined {
  const withDefaults = structuredClone(source);
  const problems = checkRule(withDefaults);
  for (const { at, message } of problems) refuse(at, message);
  if (!isMap(source) || !isMap(withDefaults)) return undefined;

  const [type, second] = RULE_TYPES.filter(({ key }) => Object.hasOwn(withDefaults, key));
  if (!type) refuse([], `needs one of ${RULE_TYPES.map(({ key }) => key).join(', ')}`);
  else if (second) refuse([second.key], `a rule has one type, and this one also has ${type.key}`);
  if (!type || second || problems.some(({ at }) => at[0] === type.key)) return undefined;

  const common = withDefaults as unknown as CommonSettings;
  const match = problems.length > 0 ? [] : common.match;
  match.forEach((resource, index) => checkResource(resource, (problem) => refuse(['match', index], problem)));
  const selectorAt = (key: keyof Selectors): ScopeSelector | undefined =>
    problems.length > 0 ? undefined : compileSelector(withDefaults[key], (problem) => refuse([key], problem));
  const selectors = {
    namespaceSelector: selectorAt('namespaceSelector'),
    objectSelector: selectorAt('objectSelector'),
  };
  const reader = settingsReader(match, selectors, source[type.key], {
    refuse: (at, problem) => refuse([type.key, ...at], problem),
    warn: (at, problem) => warn([type.key, ...at], problem),
  });
  const behaviour = type.compile(withDefaults[type.key] as never, reader);
  if (problems.length > 0) return undefined;

  const {
    name,
    namespaces,
    excludeNamespaces,
    mode,
    failurePolicy = mode === 'warn' ? 'Ignore' : 'Fail',
  } = common;
  const stage = RULE_TYPES.indexOf(type);
  return {
    name,
    match,
    namespaces,
    excludeNamespaces,
    mode,
    failurePolicy,
    type: type.key,
    phase: type.phase,
    stage,
    ruleType: type,
    source,
    ...selectors,
    ...behaviour,
    watches: [
      ...(behaviour.watches ?? []),
      ...namespaceWatch(behaviour.namespaceReads ?? [], selectors.namespaceSelector !== undefined),
    ],
  };
}

function checkResource(resource: Resource, refuse: (problem: string) => void): void {
  const name = resourceName(resource);
  if (name === 'leases.coordination.k8s.io' || DEADLOCKING_GROUPS.includes(resource.group)) {
    refuse(`a webhook on ${name} can deadlock a cluster`);
  } else if (resource.group === 'admissionregistration.k8s.io') {
    refuse(`the API server calls no webhook for ${name}`);
  }
}

function settingsReader(
  match: Resource[],
  selectors: Selectors,
  given: Json | undefined,
  { refuse, warn }: Diagnostics,
): SettingsReader {
  const matchesSecrets = match.some((resource) => resourceName(resource) === 'secrets');

  function whyPathRefused(path: Path, use: string): string | undefined {
    if (path[0] === 'status') return 'status is written through a subresource, which rules do not see';
    if (matchesSecrets && SECRET_DATA.some((data) => pathsOverlap(data, path)))
      return "rules may not touch a Secret's data";
    if (!use.endsWith('List') && path.includes(EVERY_ELEMENT))
      return 'this is one field, so it cannot hold [*]';
    return use.startsWith('write') && !isWritable(path) ? 'this rule cannot write there' : undefined;
  }

  return {
    refuse,
    warn,
    match,
    hasObjectSelector: selectors.objectSelector !== undefined,
    selects: (object, kind) => isSelected(selectors, object, kind),
    isGiven: (key) => childAt(given, key) !== undefined,
    path(text, at, use = 'read') {
      const path = catchInputError(
        () => parsePath(text),
        (problem) => refuse(at, problem),
      );
      if (!path) return [];
      const problem = whyPathRefused(path, use);
      const wildcard = pathWarning(path);
      if (problem !== undefined) refuse(at, problem);
      else if (use.startsWith('write') && hasInvalidKey(path))
        warn(at, 'Kubernetes allows no such key, so it can never be stored');
      else if (wildcard !== undefined) warn(at, wildcard);
      return path;
    },
  };
}

/**
 * Checks whether a rule may write to a path. `apiVersion`, `kind` and all of `metadata` except single labels and
 * annotations are off limits, because a careless rename corrupts storage.
 */
function isWritable(path: Path): boolean {
  if (path[0] !== 'metadata') return path[0] !== 'apiVersion' && path[0] !== 'kind';
  return path.length === 3 && (pathsOverlap(path, LABELS) || pathsOverlap(path, ANNOTATIONS));
}
