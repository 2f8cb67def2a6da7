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
  { capabilities: { drop: ['ALL', 'NET_RAW'] } },
  { ...HARDENED, seccompProfile: { type: 'RuntimeDefault' }, capabilities: { drop: ['ALL'] } },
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
  for (const body of [CONTAINERS, containers, ...containers.map((one) => [one])].map(podReview)) {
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
