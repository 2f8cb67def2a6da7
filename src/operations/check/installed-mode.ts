import { ApiError } from '../../cluster/api-error.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { PHASES } from '../../rules/framework/phase.js';
import type { InProcess } from '../../registration/in-process.js';
import { expectedRegistration, type ExpectedRegistration } from './expected-registration.js';
import { ourWebhooks, type InstalledRegistration } from './installed-registration.js';
import { webhookDifferences } from './registration.js';

/**
 * Infers a cluster's `--in-process` mode, and returns the registration expected for it. The installed policies imply
 * the mode, unless the webhooks match only a mode that uses fewer policies. In that case the policies are leftovers.
 */
export function expectedForInstalledMode(
  ruleSet: RuleSet,
  namespace: string,
  installed: InstalledRegistration,
): ExpectedRegistration {
  const [likeliest, ...others] = candidateModes(installed);
  const first = expectedRegistration(ruleSet, namespace, likeliest);
  if (webhooksMatch(installed, first)) return first;
  for (const mode of others) {
    const expected = expectedRegistration(ruleSet, namespace, mode);
    if (webhooksMatch(installed, expected)) return expected;
  }
  return first;
}

/**
 * Returns the possible modes, likeliest first, with `undefined` for webhook-only. If the policies cannot be read, every
 * mode is possible and the webhooks decide.
 */
function candidateModes({ policies }: InstalledRegistration): (InProcess['mode'] | undefined)[] {
  if (policies instanceof ApiError) return [undefined, 'validation', 'all'];
  const has = (prefix: string): boolean =>
    [...policies].some(([kind, objects]) => kind.startsWith(prefix) && objects.length > 0);
  if (has('Mutating')) return ['all', 'validation', undefined];
  return has('Validating') ? ['validation', undefined] : [undefined];
}

function webhooksMatch({ configurations }: InstalledRegistration, expected: ExpectedRegistration): boolean {
  return PHASES.every((phase) => {
    const all = configurations[phase];
    const webhooks = all instanceof ApiError ? undefined : ourWebhooks(all, phase);
    return webhooks !== undefined && [...webhookDifferences(webhooks, expected.webhooks[phase])].length === 0;
  });
}
