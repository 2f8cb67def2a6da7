import type { JsonMap } from '../../base/json.js';
import { formatPath, listAt, mapAt } from '../../base/paths.js';
import type { RuleSet } from '../../engine/rule-set.js';
import {
  groupVersionKindOf,
  labelsOf,
  nameOf,
  namespaceOf,
  sameKind,
  SELECTOR,
  type Resource,
} from '../../kubernetes/objects.js';
import type { Violation } from './findings.js';

// A StatefulSet is stored whatever class its claim templates name. `restrict` denies only the claims that its controller
// later makes from them, so the StatefulSet cannot scale up.

export const STATEFUL_SETS: Resource = { group: 'apps', kind: 'StatefulSet', resource: 'statefulsets' };

const CLAIM = { group: '', kind: 'PersistentVolumeClaim' };
const TEMPLATES = ['spec', 'volumeClaimTemplates'];

/** Returns the names of the rules that restrict the classes of PersistentVolumeClaims. */
export function restrictingRules(ruleSet: RuleSet): string[] {
  const rules = ruleSet.targetFor(CLAIM)?.rules ?? [];
  return rules
    .filter(({ type, phase }) => type === 'selectClass' && phase === 'validate')
    .map(({ name }) => name);
}

/**
 * Returns the denials, by the named rules, of the claims that a StatefulSet's templates would make. Other objects have
 * none.
 */
export async function claimTemplateDenials(
  object: JsonMap,
  rules: readonly string[],
  evaluate: (claim: JsonMap) => Promise<Violation[]>,
): Promise<Violation[]> {
  if (rules.length === 0 || !sameKind(groupVersionKindOf(object), STATEFUL_SETS)) return [];
  const denials: Violation[] = [];
  for (const [index, template] of listAt(object, TEMPLATES).entries()) {
    const metadata = {
      ...mapAt(template, ['metadata']),
      name: `${nameOf(template)}-${nameOf(object)}-0`,
      namespace: namespaceOf(object),
      labels: { ...labelsOf(template), ...mapAt(object, [...SELECTOR, 'matchLabels']) },
    };
    const found = await evaluate({
      apiVersion: 'v1',
      kind: CLAIM.kind,
      metadata,
      spec: mapAt(template, ['spec']),
    });
    for (const { rule, result, paths } of found)
      if (result === 'deny' && rules.includes(rule))
        denials.push({
          rule,
          result,
          paths: paths.map((path) => `${formatPath([...TEMPLATES, index])}.${path}`),
        });
  }
  return denials;
}
