import type { Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import type { Requirement } from '../../kubernetes/selectors.js';

// Names, keys and values in a rule are compared literally, so one that contains `*` loads but matches nothing. Each
// function here returns a warning that says what to write instead, or `undefined` if nothing looks like a pattern.

/** The fields in which Kubernetes itself stores a literal `*`, so that a rule may legitimately look for one. */
const FIELDS_WITH_WILDCARDS =
  /^(verbs|resources|apiGroups|apiVersions|operations|nonResourceURLs|hosts?|hostnames?|dnsNames|schedule)$/;

const SERVICE_ACCOUNTS = /^system:serviceaccounts?(?::([a-z0-9-]+)(?=:|$))?/;

/** Returns the warning for a `*` in an entry of `exemptUsers` or `exemptGroups`. */
export function exemptionWarning(name: string, key: 'exemptUsers' | 'exemptGroups'): string | undefined {
  if (!name.includes('*')) return undefined;
  const group = builtInGroupFor(name);
  const instead =
    group === undefined
      ? `list each ${key === 'exemptUsers' ? 'user, or put a group that they share in exemptGroups' : 'group'}`
      : `write exemptGroups: [${quote(group.name)}] for ${group.members}, or list each in exemptUsers`;
  return `${quote(name)} exempts nobody, since * is no wildcard here; ${instead}`;
}

/** Returns the built-in Kubernetes group that holds the users whom a pattern seems to mean, if there is one. */
function builtInGroupFor(pattern: string): { name: string; members: string } | undefined {
  if (pattern.startsWith('system:node:')) return { name: 'system:nodes', members: 'all nodes' };
  const [prefix, namespace] = SERVICE_ACCOUNTS.exec(pattern) ?? [];
  if (namespace !== undefined)
    return { name: `system:serviceaccounts:${namespace}`, members: `all service accounts of ${namespace}` };
  if (prefix === undefined) return undefined;
  return { name: 'system:serviceaccounts:NAMESPACE', members: 'all service accounts of a namespace' };
}

/** Returns the warning for a `*` in a path's key or in its `[name=x]` filter. */
export function pathWarning(path: Path): string | undefined {
  for (const step of path) {
    if (typeof step === 'string' && step.includes('*'))
      return `* is no wildcard in the key ${quote(step)}; name each key, or the map that holds them`;
    if (typeof step === 'object' && step.text.includes('*') && !FIELDS_WITH_WILDCARDS.test(step.key))
      return `* is no wildcard in ${quote(step.text)}; name each element, or write [*] for all of them`;
  }
  return undefined;
}

/** Returns the warning for a `*` in a value that is compared exactly. */
export function valueWarning(value: string, field: Path): string | undefined {
  const key = field.findLast((step) => typeof step === 'string') ?? '';
  if (!value.includes('*') || FIELDS_WITH_WILDCARDS.test(key)) return undefined;
  return `* is no wildcard in ${quote(value)}; use Matches or NotMatches, or list each value`;
}

/** Returns the warning for a `*` in a label selector's keys or values. */
export function selectorWarning(requirements: readonly Requirement[]): string | undefined {
  const pattern = requirements
    .flatMap(({ key, values = [] }) => [key, ...values])
    .find((text) => typeof text === 'string' && text.includes('*'));
  if (pattern === undefined) return undefined;
  return `* is no wildcard in ${quote(pattern)}; use matchExpressions with In and each value, or with Exists`;
}
