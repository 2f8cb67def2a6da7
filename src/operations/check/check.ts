import type { ApiClient } from '../../cluster/client.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { divide, webhooksFor } from '../../webhook/registration/registration.js';
import { installedRules } from '../installed-rules.js';
import { INCOMPLETE, runChecks, type Problem } from './checks.js';
import { classChecks } from './classes.js';
import { registrationChecks } from './registration.js';
import { resourceChecks } from './resources.js';

export interface ClusterCheckOptions {
  /** When absent, the installed rules. */
  rules?: RuleSet;
  installNamespace: string;
  signal: AbortSignal;
}

/** What `check --cluster` found. */
export interface ClusterReport {
  ruleCount: number;
  problems: (Problem & { subject: string })[];
  /** `incomplete` if some check could not be made, whatever the others found. */
  verdict: 'sound' | 'faulty' | 'incomplete';
}

/** Holds the rules against what a cluster serves, and against its registration. */
export async function checkCluster(cluster: ApiClient, options: ClusterCheckOptions): Promise<ClusterReport> {
  const { installNamespace: namespace } = options;
  const client = cluster.until(options.signal);
  // An unreachable cluster is one error, not one for each check.
  await client.get('/api');
  const ruleSet = options.rules ?? (await installedRules(client, namespace));
  const problems = await runChecks([
    ...resourceChecks(client, ruleSet),
    ...classChecks(client, ruleSet, namespace),
    ...registrationChecks(client, ruleSet, (phase) =>
      webhooksFor(divide(ruleSet, { namespace }), phase, { namespace }),
    ),
  ]);
  const fault = problems.some(({ check }) => check === INCOMPLETE) ? 'incomplete' : 'faulty';
  return { ruleCount: ruleSet.rules.length, problems, verdict: problems.length > 0 ? fault : 'sound' };
}
