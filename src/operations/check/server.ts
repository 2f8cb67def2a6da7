import { ReportedError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { stringAt, valueAt } from '../../base/paths.js';
import { ApiError } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { RuleSet } from '../../engine/rule-set.js';
import { PHASES } from '../../rules/phase.js';
import { WEBHOOK_APP } from '../../webhook/names.js';
import { rulesDigest } from '../../webhook/rules-digest.js';
import { readInstalledRules } from '../installed-rules.js';
import { askService, askUrl, type ServerAnswer, type ServiceReference } from './ask-server.js';
import type { Check, Problem } from './checks.js';
import { ourWebhooks, type InstalledRegistration } from './installed-registration.js';
import { readServerPods } from './server-pods.js';

/** What the checks of the server share. */
export interface ServerCheckOptions {
  client: ApiClient;
  ruleSet: RuleSet;
  signal: AbortSignal;
}

const APPLY_WORKLOAD = 'apply "kube-usher manifests --only workload"';

/** A check of each server that the installed webhooks call: is it up, and does it run these rules? With no webhook there is none. */
export function serverChecks(
  { configurations }: InstalledRegistration,
  options: ServerCheckOptions,
): Check[] {
  const webhooks = PHASES.flatMap((phase) => {
    const all = configurations[phase];
    return all instanceof ApiError ? [] : (ourWebhooks(all, phase) ?? []);
  });
  const checks = webhooks.map((webhook) => serverCheck(valueAt(webhook, ['clientConfig']), options));
  return [...new Map(checks.map((check) => [check.subject, check])).values()];
}

function serverCheck(clientConfig: Json | undefined, options: ServerCheckOptions): Check {
  const ca = Buffer.from(stringAt(clientConfig, ['caBundle']), 'base64').toString() || undefined;
  const url = stringAt(clientConfig, ['url']).replace(/\/(mutate|validate)(\/[^/]*)?$/, '');
  if (url !== '') return { subject: url, run: () => checkUrl(url, ca, options) };
  const service = {
    namespace: stringAt(clientConfig, ['service', 'namespace']),
    name: stringAt(clientConfig, ['service', 'name']),
    port: Number(valueAt(clientConfig, ['service', 'port'])),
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
  const answer = await askUrl(url, { ca, signal });
  if (answer.state === 'down')
    yield { check: 'down', message: `the webhook is down, as seen from this machine: ${answer.why}` };
  else if (answer.digest === undefined) yield cannotTell(answer, answer.why);
  else if (answer.digest !== rulesDigest(ruleSet))
    yield { check: 'other-rules', message: 'the webhook runs other rules; restart it with these' };
}

/** The server's answer is that of one replica, and an older release gives no digest. The pods tell of the rest. */
async function* checkService(
  service: ServiceReference,
  ca: string | undefined,
  { client, ruleSet, signal }: ServerCheckOptions,
): AsyncGenerator<Problem> {
  const { namespace } = service;
  const [answer, pods, installed] = await Promise.all([
    askService(client, service, { ca, signal }),
    readServerPods(client, namespace).catch(asValue),
    readInstalledRules(client, namespace).catch(asValue),
  ]);
  const known = pods instanceof ReportedError ? undefined : pods;
  const advice = `see "kubectl -n ${namespace} describe pods"`;
  const digest = rulesDigest(ruleSet);
  const installedDigest = installed instanceof RuleSet ? rulesDigest(installed) : undefined;
  const otherRules = (message: string): Problem => ({ check: 'other-rules', message });

  if (answer.state === 'down') {
    const firewall = known?.ready.length ? ', and any firewall between the API server and the pods' : '';
    yield { check: 'down', message: `the webhook is down: ${answer.why}; ${advice}${firewall}` };
  } else if (answer.state === 'unknown' && known?.ready.length === 0)
    yield { check: 'down', message: `the webhook is down: it has no ready pod; ${advice}` };
  else if (answer.digest !== digest && installedDigest !== undefined && installedDigest !== digest)
    yield otherRules(`the webhook is installed with other rules; ${APPLY_WORKLOAD}`);
  else if (answer.digest !== undefined && answer.digest !== digest)
    yield otherRules(`the webhook runs other rules; ${restartAdvice(namespace)}`);
  else if (installedDigest === digest && known?.outdated.length)
    yield otherRules(
      `the webhook runs other rules in ${known.outdated.join(', ')}, which started before the rules last changed; ${restartAdvice(namespace)}`,
    );
  else if (answer.digest === undefined && !(installedDigest === digest && known?.ready.length)) {
    const refusal = [pods, installed].find((part) => part instanceof ReportedError);
    yield cannotTell(answer, refusal?.message ?? answer.why);
  }
}

function restartAdvice(namespace: string): string {
  return `wait for its rollout, or run "kubectl -n ${namespace} rollout restart deployment/${WEBHOOK_APP.name}"`;
}

function cannotTell({ state }: ServerAnswer, why: string): Problem {
  const question =
    state === 'up' ? 'which rules the webhook runs' : 'whether the webhook is up, or which rules it runs';
  return {
    check: state === 'up' ? 'other-rules' : 'down',
    message: `cannot tell ${question}: ${why}`,
    isWarning: true,
  };
}

/** A refusal, or installed rules that this release cannot load, leaves the other ways to tell. */
function asValue(error: unknown): ReportedError {
  if (error instanceof ReportedError) return error;
  throw error;
}
