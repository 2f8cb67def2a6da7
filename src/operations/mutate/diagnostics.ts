import type { JsonMap } from '../../base/json.js';
import { groupBy } from '../../base/multimap.js';
import { formatPath } from '../../base/paths.js';
import type { RuleResult } from '../../engine/apply-rule.js';
import { immutableFieldAt } from '../../kubernetes/immutable-fields.js';
import { nameOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import type { EvaluateOptions, Evaluation } from './object-evaluator.js';
import { whyNearMiss } from './near-miss.js';

/** A manifest with the result of running the rules on it. */
export interface EvaluatedManifest extends Evaluation {
  object: JsonMap;
  /** Returns `file:line`. This searches the document, so call it only for a location that is printed. */
  locate: () => string;
  /** Why the rules were not run on the manifest, and whether to warn about that. */
  skipped?: { reason: string; warns: boolean };
}

/** A message for the user about a manifest. The severity `error` means a denial. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
}

/** Returns a manifest's denials and warnings. Those that come from a rule start with the rule's name. */
export function diagnosticsOf(
  { object, result, skipped }: EvaluatedManifest,
  { ruleSet, stored }: EvaluateOptions,
): Diagnostic[] {
  if (skipped) return skipped.warns ? [{ severity: 'warning', message: skipped.reason }] : [];
  const nearMiss = whyNearMiss(object, ruleSet);
  if (nearMiss !== undefined) return [{ severity: 'warning', message: nearMiss }];
  const diagnostics: Diagnostic[] = [];
  for (const ruleResult of result.ruleResults) {
    const { rule, outcome, denial, warnings, missingLookups = [] } = ruleResult;
    const add = (severity: Diagnostic['severity'], text: string): void =>
      void diagnostics.push({ severity, message: `${rule.name}: ${text}` });
    if (outcome === 'denied') add('error', denial?.message ?? '');
    for (const warning of result.denial ? [] : warnings) add('warning', warning);
    // With `--old` the stored objects are known, so there is no need to guess whether this is an update.
    if (stored.length === 0 && !result.denial)
      for (const warning of immutableFieldWarnings(ruleResult, object)) add('warning', warning);
    if (missingLookups.length > 0)
      add('warning', `the webhook's result may differ; pass --objects with ${missingLookups.join(', ')}`);
  }
  // A rule's parts for containers and for ephemeral containers may say the same.
  return groupBy(diagnostics, ({ message }) => message).map(([first]) => first);
}

function immutableFieldWarnings({ outcome, edits }: RuleResult, object: JsonMap): string[] {
  // An object with a generated name is never updated from its file.
  if (outcome !== 'patched' || nameOf(object) === '') return [];
  const fields = edits
    .map(({ path }) => immutableFieldAt(object, path))
    .filter((field) => field !== undefined);
  return [...new Set(fields.map(formatPath))].map(
    (field) =>
      `an update cannot change ${field}, so if this ${groupVersionKindOf(object).kind} is already stored, applying the result may be refused; pass the stored one with --old`,
  );
}
