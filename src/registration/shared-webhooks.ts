import type { V1ValidatingWebhook } from '@kubernetes/client-node';
import { groupBy } from '../base/multimap.js';
import { listAt } from '../base/paths.js';
import { podPathOf } from '../kubernetes/pods.js';
import { NAME_SUFFIX, type WebhookEntry } from './entries.js';

/**
 * Merges the webhooks of workloads that differ only in their resource, as those for Deployments and StatefulSets often do.
 * The API server then compiles their conditions once, and an admin reads them once.
 *
 * Alerts and dashboards know a webhook by its name. So a resource whose rules all name it in the long form, as every rule
 * of an earlier release does, keeps a webhook of its own.
 */
export function withSharedWebhooks<Webhook extends V1ValidatingWebhook>(
  webhooks: readonly { entry: WebhookEntry; webhook: Webhook }[],
): Webhook[] {
  const mayShare = (entry: WebhookEntry): boolean =>
    podPathOf(entry) !== undefined &&
    entry.rules.some(({ source }) => listAt(source, ['match']).some((each) => typeof each === 'string'));
  const groups = groupBy(webhooks, ({ entry, webhook }) =>
    JSON.stringify(mayShare(entry) ? { ...webhook, name: '', rules: [] } : webhook.name),
  );
  let count = 0;
  return groups.map((same) => {
    const [{ webhook }] = same;
    if (same.length === 1) return webhook;
    const name = `workloads${++count > 1 ? `-${count}` : ''}${NAME_SUFFIX}`;
    const alike = groupBy(
      same.flatMap((each) => each.webhook.rules ?? []),
      (rule) => JSON.stringify({ ...rule, resources: [] }),
    );
    return {
      ...webhook,
      name,
      rules: alike.map((rules) => ({
        ...rules[0],
        resources: rules.flatMap(({ resources = [] }) => resources),
      })),
    };
  });
}
