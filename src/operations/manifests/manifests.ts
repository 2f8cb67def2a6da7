import type { KubernetesObject } from '@kubernetes/client-node';
import type { RuleSet } from '../../engine/rule-set.js';
import type { App } from '../../install/app.js';
import { helmChart } from '../../install/helm-chart.js';
import { RELEASE_NAMESPACE } from '../../install/helm-template.js';
import { installObjects, writeChartFiles, type InstallPart } from '../../install/render.js';
import { fitsClientSideApply } from '../../install/size-limits.js';
import type { WorkloadOptions } from '../../install/workload.js';
import { webhookApp } from '../../registration/app.js';
import { BETA_API_SERVER_FLAGS, MIN_KUBE_MINOR } from '../../registration/in-process.js';
import {
  planAdmission,
  registrationWarnings,
  type RegistrationOptions,
} from '../../registration/registration.js';
import { podWarnings } from './pod-warnings.js';

/**
 * How the webhook is to be installed. `external` is for a server outside the cluster. `inProcess` says which rules the
 * API server runs itself, as admission policies.
 */
export interface InstallOptions extends WorkloadOptions, Pick<RegistrationOptions, 'external' | 'inProcess'> {
  /**
   * Renders only the workload, or only the registration: the webhook configurations and admission policies. With
   * `external`, the default is the registration.
   */
  only?: InstallPart;
}

/** The facts about an install or a chart that the command reports to the user. */
export interface InstallSummary {
  warnings: string[];
  /** False when admission policies do all the work, so that the install has no pods. */
  needsServer: boolean;
}

/** An install's summary, with its objects. */
export interface RenderedInstall extends InstallSummary {
  objects: KubernetesObject[];
}

/** Renders the objects that install the webhook with these rules, in the order in which to apply them. */
export function renderInstall(ruleSet: RuleSet, options: InstallOptions): RenderedInstall {
  const { only = options.external && 'registration' } = options;
  const { app, warnings: appWarnings } = buildApp(ruleSet, options);
  const objects = installObjects(app, options, only);
  const warnings = only === 'workload' ? [] : appWarnings;
  const tooLarge = objects
    .filter((object) => !fitsClientSideApply(object))
    .map(({ kind = '', metadata }) => `${kind} ${metadata?.name ?? ''}`);
  if (tooLarge.length > 0)
    warnings.push(
      `too large for a plain "kubectl apply": ${tooLarge.join(', ')}; use "kubectl apply --server-side"`,
    );
  return { objects, warnings, needsServer: app.hasPods };
}

/**
 * Writes the install as a Helm chart, either all of its files or none. `version` is the chart's `version` and
 * `appVersion`.
 */
export async function writeChart(
  folder: string,
  ruleSet: RuleSet,
  options: InstallOptions,
  version: string,
): Promise<InstallSummary> {
  const { app, warnings } = buildApp(ruleSet, { ...options, namespace: RELEASE_NAMESPACE });
  await writeChartFiles(folder, helmChart(app, options, version));
  return { warnings, needsServer: app.hasPods };
}

/**
 * Splits the rules between admission policies and the webhook, and returns the `App` from which `install/` renders the
 * objects, with warnings for the user.
 */
function buildApp(ruleSet: RuleSet, options: RegistrationOptions): { app: App; warnings: string[] } {
  const admissionPlan = planAdmission(ruleSet, options);
  const app = webhookApp(ruleSet, admissionPlan, options);
  const warnings = [...registrationWarnings(admissionPlan), ...podWarnings(ruleSet, admissionPlan, options)];
  if (app.minKubeMinor === MIN_KUBE_MINOR.v1beta1)
    warnings.push(
      `before Kubernetes 1.${MIN_KUBE_MINOR.v1}, mutating policies need an API server with ${BETA_API_SERVER_FLAGS}`,
    );
  return { app, warnings };
}
