import { isMap, deepEqual, type Json, type JsonMap } from '../../base/json.js';
import { mapAt } from '../../base/paths.js';
import { ApiError, hasStatusCode } from '../../cluster/api-error.js';
import { nameOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import type { PolicyBinding } from '../../kubernetes/wire.js';
import { BETA_API_SERVER_FLAGS, MIN_KUBE_MINOR } from '../../registration/in-process.js';
import type { Check, Problem } from './checks.js';
import { reapplyAdvice, type ExpectedRegistration } from './expected-registration.js';
import type { InstalledRegistration } from './installed-registration.js';

/** Returns the check that compares the installed policies and bindings with the expected ones. */
export function policyCheck({ policies }: InstalledRegistration, expected: ExpectedRegistration): Check {
  return {
    subject: 'policies',
    *run() {
      // If no policies are expected, the user does not need permission to list them.
      if (hasStatusCode(policies, 403) && expected.policies.length === 0) return;
      if (policies instanceof ApiError) throw policies;
      yield* checkExpectedPolicies(policies, expected);
      yield* checkLeftovers(policies, expected);
    },
  };
}

function* checkExpectedPolicies(
  installed: Map<string, JsonMap[]>,
  expected: ExpectedRegistration,
): Generator<Problem> {
  if (expected.policies.some((wanted) => !installed.has(groupVersionKindOf(wanted).kind))) {
    yield {
      check: 'policy',
      message: `the cluster does not serve every kind of policy that is needed; mutating ones take Kubernetes 1.${MIN_KUBE_MINOR.v1}, or 1.${MIN_KUBE_MINOR.v1beta1} with ${BETA_API_SERVER_FLAGS}`,
    };
  }
  for (const wanted of expected.policies) {
    const { kind } = groupVersionKindOf(wanted);
    const ofKind = installed.get(kind);
    const difference =
      ofKind &&
      whyPolicyDiffers(
        ofKind.find((object) => nameOf(object) === nameOf(wanted)),
        wanted,
      );
    if (difference)
      yield {
        check: 'policy',
        message: `${kind} ${nameOf(wanted)} ${difference}; ${reapplyAdvice(expected)}`,
      };
  }
}

function whyPolicyDiffers(actual: JsonMap | undefined, wanted: JsonMap): string | undefined {
  if (!actual) return 'is not installed';
  const denies = ({ spec }: PolicyBinding): boolean => spec?.validationActions?.includes('Deny') ?? false;
  if (denies(wanted) && !denies(actual)) return 'does not deny';
  const [left, right] = [comparableSpec(actual), comparableSpec(wanted)];
  const differing = Object.keys({ ...right, ...left }).filter((key) => !deepEqual(left[key], right[key]));
  return differing.length > 0 ? `differs from the rules in ${differing.join(', ')}` : undefined;
}

/** Returns a spec normalized for comparison. `validationActions` is left out, since an admin may add `Audit` to it. */
function comparableSpec(object: JsonMap): JsonMap {
  const comparable = withoutEmpties({ ...mapAt(object, ['spec']), validationActions: [] });
  return isMap(comparable) ? comparable : {};
}

/** Removes empty lists and maps recursively, since the API server adds empty selectors and drops empty lists. */
function withoutEmpties(value: Json): Json | undefined {
  if (Array.isArray(value))
    return value.length > 0 ? value.map((item) => withoutEmpties(item) ?? null) : undefined;
  if (!isMap(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]): [string, Json][] => {
    const kept = withoutEmpties(item);
    return kept === undefined ? [] : [[key, kept]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function* checkLeftovers(
  installed: Map<string, JsonMap[]>,
  { policies }: ExpectedRegistration,
): Generator<Problem> {
  const wanted = new Set(policies.map((object) => `${groupVersionKindOf(object).kind} ${nameOf(object)}`));
  for (const [kind, objects] of installed) {
    for (const name of objects.map(nameOf).filter((each) => !wanted.has(`${kind} ${each}`)))
      yield {
        check: 'leftover',
        message: `${kind} ${name} is left from other rules or another mode; run "kubectl delete ${kind.toLowerCase()} ${name}"`,
      };
  }
}
