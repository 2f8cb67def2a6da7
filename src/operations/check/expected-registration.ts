import type { JsonMap } from '../../base/json.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { Webhook } from '../../kubernetes/wire.js';
import type { Phase } from '../../rules/framework/phase.js';
import { withDefaultPolicyVersion, type InProcess } from '../../registration/in-process.js';
import { planAdmission, webhooksFor } from '../../registration/registration.js';

/** The webhooks and admission policies that the rules require in one `--in-process` mode. */
export interface ExpectedRegistration {
  /** Absent for a webhook-only install. */
  mode?: InProcess['mode'];
  /** True if the controller writes the registration, from RuleSets. */
  isController?: boolean;
  webhooks: Record<Phase, Webhook[]>;
  /**
   * The policies and their bindings. They are plain JSON, since they are compared with the installed ones key by key.
   */
  policies: JsonMap[];
}

/** Returns the webhooks and policies that `manifests` would print for these rules and this mode. */
export function expectedRegistration(
  ruleSet: RuleSet,
  namespace: string,
  mode?: InProcess['mode'],
): ExpectedRegistration {
  const options = { namespace, inProcess: mode && withDefaultPolicyVersion(mode) };
  const admissionPlan = planAdmission(ruleSet, options);
  return {
    mode,
    webhooks: {
      mutate: webhooksFor(admissionPlan, 'mutate', options),
      validate: webhooksFor(admissionPlan, 'validate', options),
    },
    policies: admissionPlan.policies as JsonMap[],
  };
}

/** Returns the advice to reapply the registration. It names the mode, so that following it does not switch modes. */
export function reapplyAdvice({ mode, isController }: ExpectedRegistration): string {
  if (isController) return 'the controller writes it, so see "kubectl get rulesets -o wide"';
  const flags = { validation: ' --in-process validation', all: ' --in-process all --kube-version VERSION' };
  return `apply "kube-usher manifests --only registration${mode ? flags[mode] : ''}"`;
}
