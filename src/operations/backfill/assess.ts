import type { JsonMap } from '../../base/json.js';
import { applyEdits, type Edit, type PatchOperation } from '../../base/patch.js';
import { formatPath, pathsOverlap, valueAt } from '../../base/paths.js';
import { quoteName } from '../../base/text.js';
import type { ApiClient } from '../../cluster/client.js';
import { describeEdit, type RuleResult } from '../../engine/apply-rule.js';
import type { Rule } from '../../engine/rule.js';
import { isFoundByLabels, writtenLabelsEdits } from '../../engine/controlled-labels.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules } from '../../engine/run-rules.js';
import { whyEditUnsafe } from '../../engine/safeguards.js';
import { matchesKeyOrPrefix } from '../../kubernetes/labels.js';
import { LABELS, labelsOf, namespaceOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import type { Write } from '../../rules/framework/write.js';
import { writeOf } from '../offline-write.js';
import { storedWriteFactory } from '../stored-write-factory.js';
import { createExistenceCheck } from './existence.js';
import { releaseOwnershipPatch } from './ownership.js';

/** The rule name shown in findings about `--remove-label`. */
const REMOVE_LABEL_RULE_NAME = '--remove-label';

/** The rule name shown in findings about a `managedFields` entry that an earlier backfill left behind. */
export const MANAGED_FIELDS_RULE_NAME = 'managedFields';

/** One way in which a stored object does not conform to the rules. */
export interface Issue {
  rule: string;
  detail: string;
  /** Whether the backfill can fix the issue. If not, the issue is only reported. */
  fixable: boolean;
}

/** The issues found in one stored object, and the patch for the fixable ones. */
export interface Assessment {
  issues: Issue[];
  /** The JSON Patch that the rules and `--remove-label` require. */
  patch: PatchOperation[];
}

/** The rules and options that stored objects are assessed against. */
export interface AssessOptions {
  ruleSet: RuleSet;
  installNamespace: string;
  /** The labels to remove: keys, or prefixes that end in a slash. */
  removeLabels: readonly string[];
  /** True if the user chose rules with `--rule`, which lets them change more than labels and annotations. */
  areRulesNamed: boolean;
}

/** Returns a function that assesses a stored object, by evaluating the rules on an update that changes nothing. */
export function createAssessor(
  client: ApiClient,
  { ruleSet, installNamespace, removeLabels, areRulesNamed }: AssessOptions,
): (object: JsonMap) => Promise<Assessment> {
  const whyMissing = createExistenceCheck(client);
  const writeFor = storedWriteFactory(client, ruleSet);
  const mayRestart = (rule: Rule): boolean => rule.backfillChecks?.mayRestart ?? false;

  /** Reports what rules would change beyond labels and annotations. Without `--rule`, none of it is fixable. */
  async function nonMetadataIssues(object: JsonMap): Promise<Issue[]> {
    const { ruleResults } = await runRules(
      ruleSet,
      { ...writeFor(object), repairs: 'everything' },
      { installNamespace },
    );
    return ruleResults
      .filter(({ rule, outcome }) => mayRestart(rule) && outcome !== 'skipped')
      .flatMap((ruleResult) => issuesOf(ruleResult, object))
      .map(({ rule, detail, fixable }) => ({
        rule,
        detail: fixable ? `--rule ${rule} would ${detail}` : detail,
        fixable: false,
      }));
  }

  async function unfixableDetails(rule: Rule, object: JsonMap): Promise<string[]> {
    const details = [rule.backfillChecks?.whyUnfixable?.(object, groupVersionKindOf(object).kind)];
    for (const { field, target, name } of rule.backfillChecks?.references?.(object) ?? []) {
      const problem = await whyMissing(target, namespaceOf(object), name);
      if (problem !== undefined)
        details.push(`${formatPath(field)} names ${target.kind} ${quoteName(name)}, which ${problem}`);
    }
    return details.filter((detail) => detail !== undefined);
  }

  return async (object) => {
    const write: Write = { ...writeFor(object), repairs: areRulesNamed ? 'everything' : 'metadata' };
    const result = await runRules(ruleSet, write, { installNamespace });
    const issues: Issue[] = [];
    for (const ruleResult of result.ruleResults.filter(({ outcome }) => outcome !== 'skipped')) {
      issues.push(...issuesOf(ruleResult, object));
      for (const detail of await unfixableDetails(ruleResult.rule, result.object))
        issues.push({ rule: ruleResult.rule.name, detail, fixable: false });
    }
    if (ruleSet.rules.some(mayRestart) && !areRulesNamed)
      issues.push(...(await nonMetadataIssues(result.object)));

    const removal = assessLabelRemoval(result.object, write, removeLabels);
    issues.push(...removal.issues);
    if (namespaceOf(object) !== installNamespace && releaseOwnershipPatch(object).length > 0)
      issues.push({
        rule: MANAGED_FIELDS_RULE_NAME,
        detail: 'an earlier backfill still owns fields',
        fixable: true,
      });
    return { issues, patch: [...result.patch, ...removal.patch] };
  };
}

/** Returns the issues and the patch for `--remove-label`. `object` already has the rules' edits. */
function assessLabelRemoval(object: JsonMap, write: Write, removeLabels: readonly string[]): Assessment {
  const issues: Issue[] = [];
  const removals: Edit[] = [];
  for (const key of Object.keys(labelsOf(object))) {
    if (!removeLabels.some((label) => matchesKeyOrPrefix(label, key))) continue;
    const removal = { path: [...LABELS, key] };
    const unsafeReason = whyEditUnsafe(removal, write);
    if (unsafeReason === undefined) removals.push(removal);
    issues.push({
      rule: REMOVE_LABEL_RULE_NAME,
      detail: unsafeReason ?? `unwanted label ${key}`,
      fixable: unsafeReason === undefined,
    });
  }
  const record = isFoundByLabels(write) ? writtenLabelsEdits(writeOf(object), removals, []) : [];
  const applied = applyEdits(object, [...removals, ...record]);
  return { issues, patch: 'patch' in applied ? applied.patch : [] };
}

function issuesOf(
  { rule, outcome, edits, withheld = [], warnings, denial }: RuleResult,
  object: JsonMap,
): Issue[] {
  const issue = (detail: string, fixable = false): Issue => ({ rule: rule.name, detail, fixable });
  if (outcome === 'patched')
    return [
      ...edits.map((edit) => issue(describeDrift(edit, object), true)),
      ...withheld.map(({ warning }) => issue(warning)),
    ];
  return (outcome === 'denied' && denial ? [denial.message] : warnings).map((detail) => issue(detail));
}

function describeDrift(edit: Edit, object: JsonMap): string {
  const [, , key] = edit.path;
  if (!pathsOverlap(edit.path, LABELS) || typeof key !== 'string') return describeEdit(edit);
  return `${valueAt(object, edit.path) === undefined ? 'missing' : 'stale'} label ${key}`;
}
