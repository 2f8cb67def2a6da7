import { globMatcher } from '../base/glob.js';
import type { JsonMap } from '../base/json.js';
import { stringAt, type Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import { nameOf } from '../kubernetes/objects.js';
import type { SettingsReader } from '../rules/framework/rule-type.js';
import type { Write } from '../rules/framework/write.js';
import { compileSelector, type ScopeSelector } from './compile-selector.js';
import type { CommonSettings } from './rules-schema.js';

/** Some globs, and a test of a text against them. */
export interface Globs {
  globs: readonly string[];
  /** False for "", which stands for no namespace, name or user. */
  fits: (text: string) => boolean;
}

/** One entry of `exclude`. A write fits it if it fits each key that the entry has. */
export interface Exclusion extends Partial<Record<'namespaces' | 'names' | 'users' | 'groups', Globs>> {
  objectSelector?: ScopeSelector;
}

/** Where `names` looks while an object has no name. */
export const GENERATE_NAME: Path = ['metadata', 'generateName'];

const SYSTEM_ACCOUNT = 'system:serviceaccount:kube-system:';
/** The users and groups as which Kubernetes' own controllers create Pods and Jobs for everyone else. */
const CONTROLLERS = {
  users: [
    'system:kube-controller-manager',
    ...['replicaset', 'replication', 'statefulset', 'daemon-set', 'job', 'cronjob', 'deployment'].map(
      (name) => `${SYSTEM_ACCOUNT}${name}-controller`,
    ),
  ],
  groups: ['system:authenticated', 'system:serviceaccounts', 'system:serviceaccounts:kube-system'],
};

/** Compiles the entries of `exclude`, which have passed their schema. */
export function compileExclusions(
  entries: NonNullable<CommonSettings['exclude']>,
  { refuse, warn }: Pick<SettingsReader, 'refuse' | 'warn'>,
): Exclusion[] {
  return entries.map((entry, index) => {
    for (const key of ['users', 'groups'] as const)
      for (const [position, glob] of (entry[key] ?? []).entries())
        if (glob.startsWith(SYSTEM_ACCOUNT) || CONTROLLERS[key].some(globMatcher([glob])))
          warn(
            [index, key, position],
            `${quote(glob)} takes in accounts of kube-system, whose controllers create Pods for every user; name only the ${key} that you mean`,
          );
    const exclusion = {
      namespaces: globsOf(entry.namespaces),
      names: globsOf(entry.names),
      users: globsOf(entry.users),
      groups: globsOf(entry.groups),
      objectSelector: compileSelector(entry.objectSelector, (problem) =>
        refuse([index, 'objectSelector'], problem),
      ),
    };
    if (!Object.values(exclusion).some(Boolean))
      refuse(
        [index],
        'it would exclude every write; give it namespaces, names, users, groups or an objectSelector',
      );
    return exclusion;
  });
}

function globsOf(globs: string[] | undefined): Globs | undefined {
  if (!globs) return undefined;
  const fits = globMatcher(globs);
  return { globs, fits: (text) => text !== '' && fits(text) };
}

/** Checks whether a write of one version of an object, which has these labels, fits an entry. */
export function fitsExclusion(exclusion: Exclusion, object: JsonMap, labels: JsonMap, write: Write): boolean {
  const { namespaces, names, users, groups, objectSelector } = exclusion;
  return (
    (!namespaces || namespaces.fits(write.namespace)) &&
    (!names || names.fits(nameOf(object) || stringAt(object, GENERATE_NAME))) &&
    (!users || users.fits(write.user)) &&
    (!groups || write.userGroups.some(groups.fits)) &&
    (!objectSelector || objectSelector.matches(labels))
  );
}
