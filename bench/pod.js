import assert from 'node:assert/strict';
import { applyPatch } from 'rfc6902';
import { BARE, bareServer, contest, opaServer } from './contest.js';
import { usher } from './harness.js';
import { CONTAINERS, podReview } from './pod-review.js';

const TURNS = 21;
const HARDENED = { privileged: false, allowPrivilegeEscalation: false, runAsNonRoot: true };

const RESOURCES = [
  undefined,
  {},
  { limits: { cpu: '1' } },
  { limits: { memory: '1Gi' }, requests: { memory: '1Gi' } },
  { limits: { cpu: '1', memory: '1Gi' } },
  { requests: { cpu: '5m', 'ephemeral-storage': '1Gi' } },
  { requests: { cpu: '5m', memory: '8Mi' } },
];
const SECURITY_CONTEXTS = [
  undefined,
  {},
  { privileged: true, allowPrivilegeEscalation: true, runAsNonRoot: false },
  { seccompProfile: { type: 'Localhost', localhostProfile: 'audit.json' } },
  { capabilities: { add: ['NET_BIND_SERVICE'] } },
  { capabilities: { add: ['CAP_SYS_ADMIN'] } },
  { capabilities: { drop: ['ALL', 'NET_RAW'] } },
  { ...HARDENED, seccompProfile: { type: 'RuntimeDefault' }, capabilities: { drop: ['ALL'] } },
];

/** Changes to a Pod, each of which fails a `when` of the recipe. */
const EXCEPTIONS = [
  ({ spec }) => (spec.os = { name: 'windows' }),
  ({ spec }) => (spec.resources = { limits: { cpu: '8' } }),
  ({ spec }) => (spec.securityContext.seccompProfile = { type: 'Localhost', localhostProfile: 'pod.json' }),
  ({ metadata }) => (metadata.annotations = { 'seccomp.security.alpha.kubernetes.io/pod': 'unconfined' }),
  ({ spec }) =>
    spec.containers.forEach(({ volumeMounts }) => (volumeMounts[0].mountPropagation = 'Bidirectional')),
];

async function patched(server, body) {
  const { object, uid } = JSON.parse(body).request;
  const { response } = (await server.post(body)).json;
  assert.deepEqual([response.uid, response.allowed], [uid, true]);
  if (response.patch)
    assert.deepEqual(applyPatch(object, JSON.parse(atob(response.patch))).filter(Boolean), []);
  return object;
}

/** The policy must be right for any Pod, and not only for the one that is timed. */
async function assertSameWork(ours, opa) {
  const containers = RESOURCES.flatMap((resources) =>
    SECURITY_CONTEXTS.map((securityContext) => ({ resources, securityContext })),
  ).map((container, index) => ({ name: `c${index}`, image: 'app', ...container }));
  const exceptions = EXCEPTIONS.map((change) => {
    const review = JSON.parse(podReview(containers));
    change(review.request.object);
    return JSON.stringify(review);
  });
  const usual = [CONTAINERS, containers, ...containers.map((one) => [one])].map(podReview);
  for (const body of [...usual, ...exceptions]) {
    const pod = await patched(ours, body);
    assert.ok(pod.spec.containers.every(({ securityContext }) => securityContext.runAsNonRoot));
    assert.deepEqual(await patched(opa, body), pod);
  }
}

export default async function pod() {
  const servers = {
    'kube-usher': await usher(['--rules=examples/container-defaults/rules.yaml']),
    OPA: await opaServer('bench/pod.rego'),
    [BARE]: await bareServer(),
  };
  await assertSameWork(servers['kube-usher'], servers.OPA);
  return contest(servers, podReview(CONTAINERS), TURNS);
}
