import { join } from 'node:path';
import type { JsonMap } from '../../base/json.js';
import { writeWhole } from '../../base/write-whole.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { helmChart } from '../../install/helm-chart.js';
import { fitsClientSideApply } from '../../install/size-limits.js';
import { namespaceManifest, workload, type WorkloadOptions } from '../../install/workload.js';
import { nameOf, typeOf } from '../../kubernetes/objects.js';
import { webhookApp } from '../../webhook/app.js';
import { WEBHOOK_APP } from '../../webhook/names.js';
import {
  divide,
  registration,
  registrationWarnings,
  type RegistrationOptions,
} from '../../webhook/registration/registration.js';

export interface InstallOptions extends WorkloadOptions, Pick<RegistrationOptions, 'external'> {
  /** One half of the install. A server that is `external` has only the second. */
  only?: 'workload' | 'registration';
}

export interface Install {
  objects: JsonMap[];
  warnings: string[];
}

/** The objects that install the webhook with these rules, in the order in which to apply them. */
export function renderInstall(ruleSet: RuleSet, options: InstallOptions): Install {
  const { only = options.external && 'registration' } = options;
  const objects = [
    ...(only === 'registration'
      ? []
      : [namespaceManifest(WEBHOOK_APP, options), ...workload(webhookApp(ruleSet), options)]),
    ...(only === 'workload' ? [] : registration(ruleSet, options)),
  ];
  const warnings = only === 'workload' ? [] : registrationWarnings(divide(ruleSet, options));
  const tooLarge = objects
    .filter((object) => !fitsClientSideApply(object))
    .map((object) => `${typeOf(object).kind} ${nameOf(object)}`);
  if (tooLarge.length > 0)
    warnings.push(
      `too large for a plain "kubectl apply": ${tooLarge.join(', ')}; use "kubectl apply --server-side"`,
    );
  return { objects, warnings };
}

/** Writes the same install as a Helm chart, whole or not at all. Returns its warnings. */
export async function writeChart(
  folder: string,
  ruleSet: RuleSet,
  options: WorkloadOptions,
  version: string,
): Promise<string[]> {
  const files = helmChart(webhookApp(ruleSet), options, version);
  await writeWhole(Object.entries(files).map(([name, text]) => ({ path: join(folder, name), text })));
  return registrationWarnings(divide(ruleSet, options));
}
