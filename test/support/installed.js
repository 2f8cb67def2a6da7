import { expect, onTestFinished } from 'vitest';
import { servedCertificate } from './certificates.js';
import { widgets } from './kinds.js';
import { runInstall } from './local-install.js';
import { succeed, until } from './processes.js';

export const SECRET = '/api/v1/namespaces/kube-usher/secrets/kube-usher-tls';
export const CONFIGURATIONS = [
  'mutatingwebhookconfigurations/zz-kube-usher',
  'validatingwebhookconfigurations/kube-usher',
].map((path) => `/apis/admissionregistration.k8s.io/v1/${path}`);

const mapValues = (object, change) =>
  Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, value === null ? null : change(value)]),
  );
const secretData = (files) => mapValues(files, btoa);

/** Deletes the cluster-scoped objects, which installs in different namespaces would otherwise share. */
export function removeClusterWideObjects(plane) {
  const kinds =
    'clusterroles,clusterrolebindings,mutatingwebhookconfigurations,validatingwebhookconfigurations';
  return succeed(plane.kubectl(['delete', kinds, '--selector=app.kubernetes.io/name=kube-usher']));
}

/** A new install that lasts for one test, with no replica yet. Its rules must label widgets by size. */
export async function freshInstall(plane, manifests, args) {
  for (const path of [SECRET, ...CONFIGURATIONS]) await plane.send('DELETE', path);
  await plane.apply(manifests);
  const install = await runInstall(plane, args);
  onTestFinished(() => install.stop());

  const write = async () =>
    (await plane.send('POST', `${widgets.path()}?dryRun=All`, widgets.object('w', { size: 's' }))).json
      .metadata?.labels?.size;
  return {
    ...install,
    /** Makes a dry-run write and returns its `size` label, which is `s` when the webhook works. */
    write,
    files: async () => mapValues((await plane.get(SECRET)).data ?? {}, atob),
    setFiles: (files) => plane.must('PATCH', SECRET, { data: secretData(files) }, 'merge'),
    bundles: async () =>
      (await Promise.all(CONFIGURATIONS.map(plane.get))).map(({ webhooks }) =>
        atob(webhooks[0].clientConfig.caBundle ?? ''),
      ),
    served: () => Promise.all([...install.replicas].map(servedCertificate)),
    logs: () => [...install.replicas].flatMap((replica) => replica.logs()),
    /** Starts a replica for each environment, all at once, and waits until writes work. */
    async start(...environments) {
      await Promise.all(environments.map((env) => install.startReplica(env)));
      await until(async () => (await write()) === 's');
    },
    /** Waits until the replicas have reconciled the Secret. A restored caBundle shows that they have. */
    async awaitRound() {
      const wipe = [{ op: 'remove', path: '/webhooks/0/clientConfig/caBundle' }];
      await plane.must('PATCH', CONFIGURATIONS[1], wipe, 'json');
      await expect
        .poll(async () => (await plane.get(CONFIGURATIONS[1])).webhooks[0].clientConfig.caBundle)
        .toBeDefined();
    },
  };
}
