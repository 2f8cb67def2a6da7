import { quote } from '../base/text.js';
import { describeEdit } from '../engine/carry-out.js';
import { kindName, nameOf, typeOf } from '../kubernetes/objects.js';
import type { Inputs } from '../operations/mutate/inputs.js';
import type { Judged, Remark } from '../operations/mutate/remarks.js';
import { note } from './output.js';

/** Prints the warnings from reading, and what was passed over: all with `explain`, and else what may be a manifest. */
export function reportInputs({ files, passedOver }: Inputs, explain = false): void {
  for (const { document } of files.flatMap(({ documents }) => documents))
    for (const warning of document.warnings) note(`warning: ${warning}`);
  for (const { place, reason, isSuspect } of passedOver)
    if (explain || isSuspect) note(`${isSuspect ? 'warning: ' : ''}${place}: passed over: ${reason}`);
}

/** Prints a manifest's denials and warnings, and with `explain` each rule's verdict. */
export function reportManifest(judged: Judged, remarks: readonly Remark[], explain = false): void {
  if (!explain && remarks.length === 0) return;
  const { locate, object, result, isUpdate, leftAlone } = judged;
  const subject = `${locate()}: ${typeOf(object).kind} ${quote(nameOf(object))}`;
  if (explain) {
    note(`${subject} (${isUpdate ? 'UPDATE' : 'CREATE'})`);
    if (result.steps.length === 0)
      note(`  ${leftAlone?.reason ?? `no rule matches ${kindName(typeOf(object))}`}`);
    for (const { rule, outcome, reason, edits } of result.steps) {
      note(`  ${rule.name}: ${outcome}: ${reason}`);
      for (const edit of edits) note(`    ${describeEdit(edit)}`);
    }
  }
  for (const { severity, message } of remarks)
    note(`${severity === 'error' ? 'denied' : 'warning'}: ${subject}: ${message}`);
}
