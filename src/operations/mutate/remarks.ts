import type { JsonMap } from '../../base/json.js';
import type { Judgement } from './judge.js';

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
export function remarksOn({ result, leftAlone }: Judged): Remark[] {
  const remarks: Remark[] = leftAlone?.warns ? [{ severity: 'warning', message: leftAlone.reason }] : [];
  for (const { rule, outcome, denial, warnings, missingLookups = [] } of result.steps) {
    const add = (severity: Remark['severity'], text: string): void =>
      void remarks.push({ severity, message: `${rule.name}: ${text}` });
    if (outcome === 'denied') add('error', denial?.message ?? '');
    for (const warning of result.denial ? [] : warnings) add('warning', warning);
    if (missingLookups.length > 0)
      add('warning', `the webhook's result may differ; pass --objects with ${missingLookups.join(', ')}`);
  }
  return remarks;
}
