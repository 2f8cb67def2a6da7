import type { JsonMap } from '../../base/json.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { App } from '../../install/app.js';
import { helmChart } from '../../install/helm-chart.js';
import { RELEASE_NAMESPACE } from '../../install/helm-template.js';
import { installObjects, saveChart, type InstallPart } from '../../install/render.js';
import { fitsClientSideApply } from '../../install/size-limits.js';
import type { WorkloadOptions } from '../../install/workload.js';
import { nameOf, typeOf } from '../../kubernetes/objects.js';
import { webhookApp } from '../../webhook/app.js';
import { BETA_FLAGS, FIRST_MINOR } from '../../webhook/policies/in-process.js';
import {
  divide,
  registrationWarnings,
  type RegistrationOptions,
} from '../../webhook/registration/registration.js';
import { podWarnings } from './pod-warnings.js';

/** How the webhook is to be installed. */
export interface InstallOptions extends WorkloadOptions, Pick<RegistrationOptions, 'external' | 'inProcess'> {
  /** One half of the install. A server that is `external` has only the second. */
  only?: InstallPart;
}

/** What the user should know of an install or a chart. */
export interface InstallNotes {
  warnings: string[];
  /** False when policies do all the work, so that no server is called. */
  needsServer: boolean;
}

/** The webhook's objects, and what the user should know of them. */
export interface Install extends InstallNotes {
  objects: JsonMap[];
}

/** The objects that install the webhook with these rules, in the order in which to apply them. */
export function renderInstall(ruleSet: RuleSet, options: InstallOptions): Install {
  const { only = options.external && 'registration' } = options;
  const { app, warnings: ofRegistration } = describe(ruleSet, options);
  const objects = installObjects(app, options, only);
  const warnings = only === 'workload' ? [] : ofRegistration;
  const tooLarge = objects
    .filter((object) => !fitsClientSideApply(object))
    .map((object) => `${typeOf(object).kind} ${nameOf(object)}`);
  if (tooLarge.length > 0)
    warnings.push(
      `too large for a plain "kubectl apply": ${tooLarge.join(', ')}; use "kubectl apply --server-side"`,
    );
  return { objects, warnings, needsServer: app.hasPods };
}

/** Writes the same install as a Helm chart, whole or not at all. */
export async function writeChart(
  folder: string,
  ruleSet: RuleSet,
  options: InstallOptions,
  version: string,
): Promise<InstallNotes> {
  const { app, warnings } = describe(ruleSet, { ...options, namespace: RELEASE_NAMESPACE });
  await saveChart(folder, helmChart(app, options, version));
  return { warnings, needsServer: app.hasPods };
}

/** The app, and the warnings about its registration. */
function describe(ruleSet: RuleSet, options: RegistrationOptions): { app: App; warnings: string[] } {
  const division = divide(ruleSet, options);
  const app = webhookApp(ruleSet, division, options);
  const warnings = [...registrationWarnings(division), ...podWarnings(ruleSet, division, options)];
  if (app.firstMinor === FIRST_MINOR.v1beta1)
    warnings.push(
      `before Kubernetes 1.${FIRST_MINOR.v1}, mutating policies need an API server with ${BETA_FLAGS}`,
    );
  return { app, warnings };
}
