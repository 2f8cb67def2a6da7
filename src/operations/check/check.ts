import type { ApiClient } from '../../cluster/client.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { InProcess } from '../../registration/in-process.js';
import { readInstalledRules, requireInstalledRules } from '../installed-rules.js';
import { clusterCatalog, type Catalog } from './catalog.js';
import { INCOMPLETE, runChecks, type Check, type CheckName, type FoundProblem } from './checks.js';
import { classChecks } from './classes.js';
import { expectedRegistration } from './expected-registration.js';
import { expectedForInstalledMode } from './installed-mode.js';
import { isKeptByController, readRegistration } from './installed-registration.js';
import { policyCheck } from './policies.js';
import { registrationChecks } from './registration.js';
import { resourceChecks } from './resources.js';
import { ruleSetCheck } from './rule-sets.js';
import { serverChecks } from './server.js';

/** The rules and mode that a cluster is checked against, and the checks to leave out of the verdict. */
export interface ClusterCheckOptions {
  /** The rules to check. Defaults to the installed rules. */
  rules?: RuleSet;
  /** The expected `--in-process` mode. By default it is inferred from the installed registration. */
  inProcess?: InProcess['mode'];
  installNamespace: string;
  skip?: readonly CheckName[];
  signal: AbortSignal;
}

/** What `check --cluster` or `check --crds` found. */
export interface CheckReport {
  ruleCount: number;
  /** The `--in-process` mode that the registration was checked against. Absent for a webhook-only install. */
  mode?: InProcess['mode'];
  problems: FoundProblem[];
  /** Problems from the checks named in `--skip`. They do not affect the verdict. */
  skipped: FoundProblem[];
  /** What could not be determined about the webhook server. Warnings do not affect the verdict. */
  warnings: string[];
  /** `incomplete` if some check could not be made, whatever the others found. */
  verdict: 'sound' | 'faulty' | 'incomplete';
}

/**
 * Checks the rules against a cluster's schemas, its installed webhooks and policies, and the running webhook server.
 */
export async function checkCluster(cluster: ApiClient, options: ClusterCheckOptions): Promise<CheckReport> {
  const { installNamespace: namespace } = options;
  const client = cluster.withSignal(options.signal);
  // Probe first, so that an unreachable cluster gives one error and not one for each check.
  await client.get('/api');
  const ruleSet = options.rules ?? (await requireInstalledRules(client, namespace));
  const installed = await readRegistration(client);
  const isController = isKeptByController(installed);
  // The API server sorts the keys of a RuleSet, which reorders the controller's conditions. So its registration is
  // compared with the installed rules, and the server's check compares those with the given ones.
  const registered =
    (isController && options.rules && (await readInstalledRules(client, namespace).catch(() => undefined))) ||
    ruleSet;
  const expected =
    options.inProcess || isController
      ? { ...expectedRegistration(registered, namespace, options.inProcess), isController }
      : expectedForInstalledMode(ruleSet, namespace, installed);
  const catalog = clusterCatalog(client);
  const checks = [
    ...resourceChecks(catalog, ruleSet),
    ...classChecks(catalog, ruleSet, { client, namespace }),
    ...registrationChecks(ruleSet, installed, expected),
    policyCheck(installed, expected),
    ...serverChecks(installed, { client, ruleSet, isController, signal: options.signal }),
    ...(isController ? [ruleSetCheck(client)] : []),
  ];
  return { ...(await runAndReport(ruleSet, checks, options.skip)), mode: expected.mode };
}

/** Runs the subset of `checkCluster`'s checks that needs only resources and their schemas, for `check --crds`. */
export function checkSchemas(
  catalog: Catalog,
  ruleSet: RuleSet,
  skip?: readonly CheckName[],
): Promise<CheckReport> {
  return runAndReport(ruleSet, [...resourceChecks(catalog, ruleSet), ...classChecks(catalog, ruleSet)], skip);
}

async function runAndReport(
  ruleSet: RuleSet,
  checks: Check[],
  skip: readonly CheckName[] = [],
): Promise<CheckReport> {
  const all = await runChecks(checks);
  const found = all.filter(({ isWarning }) => !isWarning);
  const problems = found.filter(({ check }) => !skip.includes(check));
  const failureVerdict = problems.some(({ check }) => check === INCOMPLETE) ? 'incomplete' : 'faulty';
  return {
    ruleCount: ruleSet.declared.length,
    problems,
    skipped: found.filter(({ check }) => skip.includes(check)),
    warnings: all
      .filter(({ check, isWarning }) => isWarning && !skip.includes(check))
      .map(({ subject, message }) => `${subject}: ${message}`),
    verdict: problems.length > 0 ? failureVerdict : 'sound',
  };
}
