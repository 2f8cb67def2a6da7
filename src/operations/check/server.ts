import { ReportedError } from '../../base/errors.js';
import { ApiError } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { RuleSet } from '../../engine/rule-set.js';
import type { Webhook } from '../../kubernetes/wire.js';
import { PHASES } from '../../rules/framework/phase.js';
import { WEBHOOK_APP } from '../../registration/names.js';
import { rulesDigest } from '../../webhook/rules-digest.js';
import { readInstalledRules } from '../installed-rules.js';
import {
  requestDigestFromService,
  requestDigestFromUrl,
  type ServerStatus,
  type ServiceReference,
} from './request-digest.js';
import type { Check, Problem } from './checks.js';
import { ourWebhooks, type InstalledRegistration } from './installed-registration.js';
import { readServerPods, type ServerPods } from './server-pods.js';

/** The inputs that the checks of the webhook server share. */
export interface ServerCheckOptions {
  client: ApiClient;
  ruleSet: RuleSet;
  isController: boolean;
  signal: AbortSignal;
}

/**
 * Returns a check for each server that the installed webhooks call, of whether it is up and runs these rules. If no
 * webhook is installed, there are no checks.
 */
export function serverChecks(
  { configurations }: InstalledRegistration,
  options: ServerCheckOptions,
): Check[] {
  const webhooks = PHASES.flatMap((phase) => {
    const all = configurations[phase];
    return all instanceof ApiError ? [] : (ourWebhooks(all, phase) ?? []);
  });
  const checks = webhooks.map((webhook) => serverCheck(webhook, options));
  return [...new Map(checks.map((check) => [check.subject, check])).values()];
}

function serverCheck({ clientConfig }: Webhook, options: ServerCheckOptions): Check {
  const ca = Buffer.from(clientConfig?.caBundle ?? '', 'base64').toString() || undefined;
  const url = (clientConfig?.url ?? '').replace(/\/(mutate|validate)(\/[^/]*)?$/, '');
  if (url !== '') return { subject: url, run: () => checkUrl(url, ca, options) };
  const service = {
    namespace: clientConfig?.service?.namespace ?? '',
    name: clientConfig?.service?.name ?? '',
    port: Number(clientConfig?.service?.port),
  };
  return {
    subject: `service ${service.namespace}/${service.name}`,
    run: () => checkService(service, ca, options),
  };
}

async function* checkUrl(
  url: string,
  ca: string | undefined,
  { ruleSet, signal }: ServerCheckOptions,
): AsyncGenerator<Problem> {
  const serverStatus = await requestDigestFromUrl(url, { ca, signal });
  if (serverStatus.state === 'down')
    yield {
      check: 'down',
      message: `the webhook is down, as seen from this machine: ${serverStatus.reason}`,
    };
  else if (serverStatus.digest === undefined) yield inconclusiveWarning(serverStatus);
  else if (serverStatus.digest !== rulesDigest(ruleSet))
    yield { check: 'other-rules', message: 'the webhook runs other rules; restart it with these' };
}

/**
 * Checks a server behind a Service. The digest comes from only one replica, and an older release gives none, so the
 * pods and the rules ConfigMap are checked too.
 */
async function* checkService(
  service: ServiceReference,
  ca: string | undefined,
  { client, ruleSet, isController, signal }: ServerCheckOptions,
): AsyncGenerator<Problem> {
  const { namespace } = service;
  const [serverStatus, pods, installed] = await Promise.all([
    requestDigestFromService(client, service, { ca, signal }),
    readServerPods(client, namespace).catch(returnReportedError),
    readInstalledRules(client, namespace).catch(returnReportedError),
  ]);
  const problem =
    downProblem(serverStatus, pods instanceof ReportedError ? undefined : pods, namespace) ??
    otherRulesProblem(rulesDigest(ruleSet), { serverStatus, pods, installed, isController }, namespace);
  if (problem) yield problem;
}

function downProblem(
  serverStatus: ServerStatus,
  pods: ServerPods | undefined,
  namespace: string,
): Problem | undefined {
  const down = (reason: string, more = ''): Problem => ({
    check: 'down',
    message: `the webhook is down: ${reason}; see "kubectl -n ${namespace} describe pods"${more}`,
  });
  if (serverStatus.state === 'down')
    return down(
      serverStatus.reason,
      pods?.ready.length ? ', and any firewall between the API server and the pods' : '',
    );
  return serverStatus.state === 'unknown' && pods?.ready.length === 0
    ? down('it has no ready pod')
    : undefined;
}

/** The evidence of which rules an install runs. A part that could not be read holds the error instead. */
interface InstallState {
  serverStatus: ServerStatus;
  pods: ServerPods | ReportedError;
  installed: RuleSet | ReportedError | undefined;
  isController: boolean;
}

function otherRulesProblem(
  digest: string,
  { serverStatus, pods, installed, isController }: InstallState,
  namespace: string,
): Problem | undefined {
  const problemWith = (message: string): Problem => ({ check: 'other-rules', message });
  const restart = `wait for its rollout, or run "kubectl -n ${namespace} rollout restart deployment/${WEBHOOK_APP.name}"`;
  const isInstalled = installed instanceof RuleSet ? rulesDigest(installed) === digest : undefined;
  const isRunning = serverStatus.digest === digest;
  if (!isRunning && isInstalled === false)
    return problemWith(
      `the webhook is installed with other rules; ${isController ? 'apply these, and see "kubectl get rulesets"' : 'apply "kube-usher manifests --only workload"'}`,
    );
  if (!isRunning && serverStatus.digest !== undefined)
    return problemWith(`the webhook runs other rules; ${restart}`);

  // The pods show only whether they run the ConfigMap's rules, so use them only if those are the expected rules.
  const { ready = [], outdated = [] } = isInstalled && !(pods instanceof ReportedError) ? pods : {};
  if (outdated.length > 0)
    return problemWith(
      `the webhook runs other rules in ${outdated.join(', ')}, which started before the rules last changed; ${restart}`,
    );
  return isRunning || ready.length > 0 ? undefined : inconclusiveWarning(serverStatus, pods, installed);
}

/**
 * Returns the warning for a server that gave no digest. If reading the pods or the installed rules (`others`) failed,
 * that error is given as the reason.
 */
function inconclusiveWarning(serverStatus: ServerStatus, ...others: unknown[]): Problem {
  const { state } = serverStatus;
  const reason = others.find((other) => other instanceof ReportedError)?.message ?? serverStatus.reason;
  const question =
    state === 'up' ? 'which rules the webhook runs' : 'whether the webhook is up, or which rules it runs';
  return {
    check: state === 'up' ? 'other-rules' : 'down',
    message: `cannot tell ${question}: ${reason}`,
    isWarning: true,
  };
}

/**
 * Returns an expected error, such as a 403 or installed rules that this release cannot load, so that the remaining
 * evidence can still be used. Other errors are rethrown.
 */
function returnReportedError(error: unknown): ReportedError {
  if (error instanceof ReportedError) return error;
  throw error;
}
