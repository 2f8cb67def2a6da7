import { runInstall } from './local-install.js';
import { cli, succeed, until } from './processes.js';

export const RULE_SETS = '/apis/kube-usher.dev/v1alpha1/rulesets';
export const RULES_CONFIG_MAP = '/api/v1/namespaces/kube-usher/configmaps/kube-usher-rules';
export const LEASE = '/apis/coordination.k8s.io/v1/namespaces/kube-usher/leases/kube-usher';

export const ruleSet = (name, ...rules) => ({
  apiVersion: 'kube-usher.dev/v1alpha1',
  kind: 'RuleSet',
  metadata: { name },
  rules,
});

/** A rule that gives each ConfigMap a label, named after the rule. */
export const labelRule = (name, value = 'yes', more) => ({
  name,
  match: ['configmaps'],
  setFields: { fields: [{ field: `metadata.labels.${name}`, value }] },
  ...more,
});

export const controllerManifests = (...flags) => succeed(cli(['manifests', 'controller', ...flags]));

export const crdEstablished = (plane) =>
  until(async () => (await plane.send('GET', RULE_SETS)).status === 200);

/** Applies the controller's install, and runs its pods. */
export async function installController(plane, replicas = 2, args = ['--shutdown-delay=1s']) {
  await plane.apply(await controllerManifests());
  await crdEstablished(plane);
  const install = await runInstall(plane, args);
  await Promise.all(Array.from({ length: replicas }, () => install.startReplica()));
  return install;
}

/** Applies a RuleSet on the server side, and returns the response. */
export const sendRuleSet = (plane, object) =>
  plane.send('PATCH', `${RULE_SETS}/${object.metadata.name}?fieldManager=test&force=true`, object, 'apply');

/** Waits until the Ready condition of a set's newest version has a reason, and returns its message. */
export async function untilReason(plane, name, reason = 'InForce') {
  let ready;
  await until(
    async () => {
      const { metadata, status } = await plane.get(`${RULE_SETS}/${name}`);
      ready = status?.conditions[0];
      return ready?.observedGeneration === metadata.generation && ready.reason === reason;
    },
    () => `${name} is not ${reason}: ${JSON.stringify(ready)}`,
  );
  if ((ready.status === 'True') !== (reason === 'InForce'))
    throw new Error(`Ready is ${ready.status} for ${reason}`);
  return ready.message;
}

/** Applies a RuleSet, waits until its Ready condition has a reason, and returns its message. */
export async function applyRuleSet(plane, object, reason) {
  const { status, text } = await sendRuleSet(plane, object);
  if (status >= 300) throw new Error(text);
  return untilReason(plane, object.metadata.name, reason);
}

/** The replica that leads, by its log. */
export const leaderOf = (install) =>
  until(() =>
    [...install.replicas].find(
      ({ output }) => output.stdout.match(/(started|stopped) leading/g)?.at(-1) === 'started leading',
    ),
  );
