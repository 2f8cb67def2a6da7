import { randomUUID } from 'node:crypto';
import { registrationObjects } from '../../src/registration/registration.js';
import { freePort, until } from './processes.js';

export const VALIDATION = { namespace: 'kube-usher', inProcess: { mode: 'validation' } } as const;

const POLICIES = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies';

/** Applies the policies for some rules, with a webhook that is dead, and waits until all are in force. */
export async function enforceWithDeadWebhook(plane, ruleSet) {
  const external = { url: `https://127.0.0.1:${await freePort()}`, caBundle: '' };
  const items = registrationObjects(ruleSet, { ...VALIDATION, external });
  await plane.apply({ apiVersion: 'v1', kind: 'List', items });
  await plane.admissionSettled();
  await policiesSettled(plane);
}

/** Waits until all policies are in force. They are reloaded together, so once a new probe policy acts, all do. */
async function policiesSettled(plane) {
  const name = `probe-${randomUUID()}`;
  const resourceRules = [
    { apiGroups: [''], apiVersions: ['v1'], resources: ['serviceaccounts'], operations: ['CREATE'] },
  ];
  await plane.create(POLICIES, {
    metadata: { name },
    spec: {
      matchConstraints: { resourceRules },
      validations: [{ expression: `object.metadata.name!="${name}"` }],
    },
  });
  await plane.create(POLICIES.replace(/ies$/, 'ybindings'), {
    metadata: { name },
    spec: { policyName: name, validationActions: ['Deny'] },
  });
  const probe = () =>
    plane.send('POST', '/api/v1/namespaces/default/serviceaccounts?dryRun=All', { metadata: { name } });
  await until(async () => (await probe()).status === 422);
}

/** Classifies a response as allowed, denied or called. Throws for anything else, such as a CEL error. */
export function outcomeOf({ status, text, json }) {
  if (status === 200) return { outcome: 'allowed' };
  if (text.includes('connection refused')) return { outcome: 'called' };
  const [, message] = /ValidatingAdmissionPolicy .* denied request: (.*)$/s.exec(json.message) ?? [];
  if (message === undefined || /resulted in error|cost|compil/.test(message))
    throw new Error(text.slice(-700));
  return { outcome: 'denied', status, message };
}
