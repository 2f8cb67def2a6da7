import type { JsonMap } from '../../base/json.js';
import { formatPath } from '../../base/paths.js';
import type { Step } from '../../engine/carry-out.js';
import { immutableFieldAt } from '../../kubernetes/fixed-fields.js';
import { nameOf, typeOf } from '../../kubernetes/objects.js';
import type { JudgeOptions, Judgement } from './judge.js';
import { whyNearMiss } from './near-miss.js';

/** A manifest, and what the rules made of it. */
export interface Judged extends Judgement {
  object: JsonMap;
  /** `file:line`. It takes a search, so ask only for what is printed. */
  locate: () => string;
  /** Why no rule saw it. */
  leftAlone?: { reason: string; warns: boolean };
}

/** What the user must hear of a manifest. An error is a denial. */
export interface Remark {
  severity: 'error' | 'warning';
  message: string;
}

/** A manifest's denials and warnings, each starting with its rule's name. */
export function remarksOn(
  { object, result, leftAlone }: Judged,
  { ruleSet, stored }: JudgeOptions,
): Remark[] {
  if (leftAlone) return leftAlone.warns ? [{ severity: 'warning', message: leftAlone.reason }] : [];
  const nearMiss = whyNearMiss(object, ruleSet);
  if (nearMiss !== undefined) return [{ severity: 'warning', message: nearMiss }];
  const remarks: Remark[] = [];
  for (const step of result.steps) {
    const { rule, outcome, denial, warnings, missingLookups = [] } = step;
    const add = (severity: Remark['severity'], text: string): void =>
      void remarks.push({ severity, message: `${rule.name}: ${text}` });
    if (outcome === 'denied') add('error', denial?.message ?? '');
    for (const warning of result.denial ? [] : warnings) add('warning', warning);
    // With `--old`, we know what is stored.
    if (stored.length === 0 && !result.denial)
      for (const warning of immutableFieldWarnings(step, object)) add('warning', warning);
    if (missingLookups.length > 0)
      add('warning', `the webhook's result may differ; pass --objects with ${missingLookups.join(', ')}`);
  }
  return remarks;
}

function immutableFieldWarnings({ outcome, edits }: Step, object: JsonMap): string[] {
  // An object with a generated name is never updated from its file.
  if (outcome !== 'patched' || nameOf(object) === '') return [];
  const fields = edits
    .map(({ path }) => immutableFieldAt(object, path))
    .filter((field) => field !== undefined);
  return [...new Set(fields.map(formatPath))].map(
    (field) =>
      `an update cannot change ${field}, so if this ${typeOf(object).kind} is already stored, applying the result may be refused; pass the stored one with --old`,
  );
}
