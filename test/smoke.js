import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { CLI } from './support/processes.js';

// Runs the README's install on the cluster of the current context. docs/testing.md says what it checks.

const NAMESPACE = 'kube-usher-smoke';
const [image, extra] = process.argv.slice(2);
if (!image || extra) {
  console.error('usage: npm run smoke -- IMAGE');
  process.exit(2);
}

const readme = readFileSync(new URL('../README.md', import.meta.url), 'utf8');
const [install] = /(?<=```sh\n)kube-usher manifests controller[^`]*/.exec(readme);
const ruleSet = parse(/(?<=```yaml\n)[^`]*/.exec(readme)[0]);
const [rule] = ruleSet.rules;
rule.namespaces = [NAMESPACE];
const cwd = mkdtempSync(join(tmpdir(), 'kube-usher-smoke-'));
process.on('exit', () => rmSync(cwd, { recursive: true }));
const saveRules = () => writeFileSync(join(cwd, 'rules.yaml'), JSON.stringify(ruleSet));

async function sh(script) {
  const prelude = 'set -eo pipefail; kube-usher() { "$NODE" "$CLI" "$@"; }';
  const env = { ...process.env, NODE: process.execPath, CLI, IMAGE: image };
  return (await promisify(execFile)('bash', ['-c', `${prelude}\n${script}`], { cwd, env })).stdout.trim();
}

async function step(name, action) {
  await action();
  console.log(`ok: ${name}`);
}

const labelOfNewDeployment = () =>
  sh(
    `kubectl -n ${NAMESPACE} create deployment new --image=none --dry-run=server -o jsonpath={.metadata.labels.account}`,
  );
const restartsAndPods = () => sh('kubectl -n kube-usher get pods -o jsonpath={..uid}/{..restartCount}');

console.log(`context ${await sh('kubectl config current-context')}`);
const existing = await sh(
  `kubectl get --ignore-not-found -o name namespace/kube-usher namespace/${NAMESPACE} crd/rulesets.kube-usher.dev validatingwebhookconfiguration/kube-usher`,
);
if (existing !== '') {
  console.error(`the test would overwrite and then delete these, so it does not run:\n${existing}`);
  process.exit(2);
}

try {
  await step("the README's install becomes ready, and its rule acts", async () => {
    await sh(
      `kubectl create namespace ${NAMESPACE}; kubectl -n ${NAMESPACE} create deployment old --image=none --replicas=0`,
    );
    saveRules();
    await sh(install.replace('IMAGE', '"$IMAGE"'));
    assert.equal(await labelOfNewDeployment(), 'default');
  });
  await step('a changed rule acts once it is Ready, with no restart', async () => {
    const before = await restartsAndPods();
    rule.copyToLabels.fields[0].default = 'changed';
    saveRules();
    await sh(
      `kubectl apply -f rules.yaml; kubectl wait --for=condition=Ready ruleset/${ruleSet.metadata.name}`,
    );
    assert.deepEqual([await labelOfNewDeployment(), await restartsAndPods()], ['changed', before]);
  });
  await step('check finds nothing wrong, and audit finds the older Deployment', async () => {
    assert.deepEqual(JSON.parse(await sh('kube-usher check --cluster --skip order -o json')).problems, []);
    const { findings } = JSON.parse(await sh(`kube-usher audit -n ${NAMESPACE} -o json`));
    assert.deepEqual(
      findings.map(({ name }) => name),
      ['old'],
    );
  });
  await step('every write is labelled while both pods are replaced', async () => {
    let isOver = false;
    const labels = [];
    const write = async () => {
      while (!isOver) labels.push(await labelOfNewDeployment().catch(({ stderr }) => stderr));
    };
    const rollout =
      'kubectl -n kube-usher rollout restart deployment/kube-usher; kubectl -n kube-usher rollout status deployment/kube-usher; sleep 10';
    await Promise.all([write(), sh(rollout).finally(() => (isOver = true))]);
    assert.deepEqual([...new Set(labels)], ['changed']);
    console.log(`${labels.length} writes`);
  });
  await step('a new pod leads, and takes a deleted set out of force', async () => {
    await sh(`kubectl delete -f rules.yaml
      for try in $(seq 60); do [ -n "$(kubectl get mutatingwebhookconfiguration/zz-kube-usher -o jsonpath={.webhooks})" ] || break; sleep 1; done; sleep 1`);
    assert.equal(await labelOfNewDeployment(), '');
  });
} finally {
  await sh(`kubectl delete --ignore-not-found mutatingwebhookconfiguration/zz-kube-usher validatingwebhookconfiguration/kube-usher
    kube-usher manifests controller | kubectl delete --ignore-not-found -f -
    kubectl delete --ignore-not-found namespace ${NAMESPACE}`);
}
