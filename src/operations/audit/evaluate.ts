import type { JsonMap } from '../../base/json.js';
import { formatPath, type Path } from '../../base/paths.js';
import type { RuleResult } from '../../engine/apply-rule.js';
import { hasMirrorAnnotation, NODES_GROUP } from '../../engine/mirror-pods.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { Rule } from '../../engine/rule.js';
import { runRules } from '../../engine/run-rules.js';
import { labelKeyAt, LABELS } from '../../kubernetes/objects.js';
import { isListCopy } from '../../rules/framework/label-copy.js';
import type { Lookups } from '../../rules/framework/lookups.js';
import { namespaceFinder } from '../../rules/framework/namespace.js';
import { writeOf } from '../offline-write.js';
import type { Violation } from './findings.js';

/** Runs the rules on a stored object as if it were created now, by no user in particular. */
export async function evaluateAsNew(
  ruleSet: RuleSet,
  object: JsonMap,
  lookups: Lookups,
  installNamespace: string,
): Promise<Violation[]> {
  const write = writeOf(object);
  write.lookups = lookups;
  write.findNamespace = namespaceFinder(write.namespace, lookups);
  // A mirror Pod would be created again by its kubelet.
  if (hasMirrorAnnotation(write)) write.userGroups = [NODES_GROUP];
  const { ruleResults } = await runRules(ruleSet, write, { installNamespace, continuesAfterDenial: true });
  return ruleResults.flatMap(violationsIn);
}

function violationsIn({ rule, outcome, denial, edits }: RuleResult): Violation[] {
  if (outcome === 'denied')
    return [{ rule: rule.name, result: 'deny', paths: (denial?.paths?.() ?? rule.writes).map(formatPath) }];
  if (outcome !== 'patched') return [];
  return [
    {
      rule: rule.name,
      result: 'change',
      paths: edits.map(({ path }) => formatPath(withoutValue(path, rule))),
    },
  ];
}

/** Replaces the end of a label key that is a copy of a list's element with `*`, since a finding holds no values. */
function withoutValue(path: Path, { labels = [] }: Rule): Path {
  const copy = labels.find((each) => isListCopy(each) && labelKeyAt(path)?.startsWith(each.label));
  return copy ? [...LABELS, `${copy.label}*`] : path;
}
