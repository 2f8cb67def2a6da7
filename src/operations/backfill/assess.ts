import { messageOf } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { applyEdits, type Edit, type PatchOperation } from '../../base/patch.js';
import { formatPath, pathsOverlap, valueAt } from '../../base/paths.js';
import { quoteName } from '../../base/text.js';
import { unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverGroup, findServed, objectPath, type Discovered } from '../../cluster/discovery.js';
import { describeEdit, type Step } from '../../engine/carry-out.js';
import type { Rule } from '../../engine/compile-rule.js';
import { isFoundByLabels, recordEdits } from '../../engine/controlled-labels.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules } from '../../engine/run-rules.js';
import { whyHarmful } from '../../engine/safeguards.js';
import { labelCovers } from '../../kubernetes/labels.js';
import { kindName, LABELS, labelsOf, namespaceOf, typeOf, type GroupKind } from '../../kubernetes/objects.js';
import { writeOf } from '../offline-write.js';
import { disowning } from './ownership.js';

/** Stands in for a rule's name in findings about `--remove-label`. */
export const REMOVE_LABEL = '--remove-label';

/** Stands in for a rule's name in findings about our own entry in `managedFields`. */
export const OWNERSHIP = 'managedFields';

/** One way in which a stored object is out of line. */
export interface Issue {
  rule: string;
  detail: string;
  /** Whether the patch puts it right. */
  fixable: boolean;
}

/** All that is out of line in one stored object. */
export interface Assessment {
  issues: Issue[];
  /** What the rules and `--remove-label` call for. */
  patch: PatchOperation[];
}

export interface AssessOptions {
  ruleSet: RuleSet;
  installNamespace: string;
  /** Keys, or prefixes that end in a slash. */
  removeLabels: readonly string[];
}

const MAX_REMEMBERED_OWNERS = 5000;

/** Compares stored objects with what the rules want, by judging an update that changes nothing. */
export function assessor(
  client: ApiClient,
  { ruleSet, installNamespace, removeLabels }: AssessOptions,
): (object: JsonMap) => Promise<Assessment> {
  const whyMissing = existenceCheck(client);

  async function unfixable(rule: Rule, object: JsonMap): Promise<string[]> {
    const details = [rule.inspect?.(object, typeOf(object).kind)];
    for (const { field, target, name } of rule.references?.(object) ?? []) {
      const problem = await whyMissing(target, namespaceOf(object), name);
      if (problem !== undefined)
        details.push(`${formatPath(field)} names ${target.kind} ${quoteName(name)}, which ${problem}`);
    }
    return details.filter((detail) => detail !== undefined);
  }

  return async (object) => {
    const write = writeOf(object, object);
    const result = await runRules(ruleSet, write, { installNamespace });
    const issues: Issue[] = [];
    for (const step of result.steps.filter(({ outcome }) => outcome !== 'skipped')) {
      issues.push(...issuesOf(step, object));
      for (const detail of await unfixable(step.rule, result.object))
        issues.push({ rule: step.rule.name, detail, fixable: false });
    }

    const removals: Edit[] = [];
    for (const key of Object.keys(labelsOf(result.object))) {
      if (!removeLabels.some((label) => labelCovers(label, key))) continue;
      const removal = { path: [...LABELS, key] };
      const harm = whyHarmful(removal, write);
      if (harm === undefined) removals.push(removal);
      issues.push({
        rule: REMOVE_LABEL,
        detail: harm ?? `unwanted label ${key}`,
        fixable: harm === undefined,
      });
    }
    const record = isFoundByLabels(write) ? recordEdits(writeOf(result.object), removals, []) : [];
    const removal = applyEdits(result.object, [...removals, ...record]);
    if (namespaceOf(object) !== installNamespace && disowning(object).length > 0)
      issues.push({ rule: OWNERSHIP, detail: 'an earlier backfill still owns fields', fixable: true });
    return { issues, patch: [...result.patch, ...('patch' in removal ? removal.patch : [])] };
  };
}

function issuesOf({ rule, outcome, edits, warnings, denial }: Step, object: JsonMap): Issue[] {
  const issue = (detail: string, fixable = false): Issue => ({ rule: rule.name, detail, fixable });
  if (outcome === 'patched') return edits.map((edit) => issue(describeDrift(edit, object), true));
  return (outcome === 'denied' && denial ? [denial.message] : warnings).map((detail) => issue(detail));
}

function describeDrift(edit: Edit, object: JsonMap): string {
  const [, , key] = edit.path;
  if (!pathsOverlap(edit.path, LABELS) || typeof key !== 'string') return describeEdit(edit);
  return `${valueAt(object, edit.path) === undefined ? 'missing' : 'stale'} label ${key}`;
}

/** Many objects name the same owner, so answers are remembered, up to a bound. */
function existenceCheck(
  client: ApiClient,
): (target: GroupKind, namespace: string, name: string) => Promise<string | undefined> {
  const groups = new Map<string, Discovered>();
  const answers = new Map<string, string | undefined>();

  async function ask(
    { group, kind }: GroupKind,
    namespace: string,
    name: string,
  ): Promise<string | undefined> {
    const resources = groups.get(group) ?? (await discoverGroup(client, group));
    groups.set(group, resources);
    const served = findServed(resources, (candidate) => candidate.kind === kind);
    // A URL cannot carry these as names, and no object has them.
    const isName = name !== '.' && name !== '..' && !/[/%]/.test(name);
    return served && isName && (await unlessMissing(client.get(objectPath(served, namespace, name))))
      ? undefined
      : 'is gone';
  }

  return async (target, namespace, name) => {
    const key = `${kindName(target)}/${namespace}/${name}`;
    if (!answers.has(key)) {
      if (answers.size >= MAX_REMEMBERED_OWNERS) answers.clear();
      answers.set(
        key,
        await ask(target, namespace, name).catch(
          (error: unknown) => `could not be checked: ${messageOf(error)}`,
        ),
      );
    }
    return answers.get(key);
  };
}
