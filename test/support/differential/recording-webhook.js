import { once } from 'node:events';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { issueCertificateSet, toSecretFiles } from '../../../src/certificates/rotation.js';
import { review } from '../../../src/index.js';
import { patched } from '../admit.js';
import { markNumbers, parseExact, stringifyExact } from './exact-json.js';

// The engine offline needs an object as admission gets it: merged, and with the API server's defaults. So a
// webhook with no conditions or selectors hands every write to the library, applies the patch with the
// independent RFC 6902 library, and gives the whole result back for the API server to default and validate.

const CONFIGURATIONS = {
  mutate: '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
  validate: '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations',
};
const base64 = (content) => Buffer.from(content).toString('base64');

async function judge(body, phase, { ruleSet, lookups, phases, seen }) {
  const { request } = parseExact(body);
  if (phase === 'mutate') Object.assign(seen, { request, result: request.object });
  if (!phases.includes(phase)) return { uid: request.uid, allowed: true };
  const { response } = await review(ruleSet, body, { phases: [phase], lookups });
  const { uid, allowed, status, patch } = response;
  seen.warnings.push(...(response.warnings ?? []));
  if (!allowed) seen.deniedIn = phase;
  if (!patch) return { uid, allowed, status };

  seen.isPatched = true;
  const operations = Buffer.from(patch, 'base64').toString();
  seen.patchedPaths = JSON.parse(operations).map(({ path }) => path);
  seen.result = patched(request.object, { patch: base64(markNumbers(operations)) });
  const whole = Object.entries(seen.result).map(([key, value]) => ({ op: 'add', path: `/${key}`, value }));
  return { uid, allowed, patchType: 'JSONPatch', patch: base64(stringifyExact(whole)) };
}

export async function startRecordingWebhook(plane, subjects) {
  const lifetimes = { leaf: 86_400_000, ca: 864_000_000 };
  const files = toSecretFiles(await issueCertificateSet({ names: ['127.0.0.1'], lifetimes }, []));
  const watching = new Map();
  const server = createServer({ cert: files['tls.crt'], key: files['tls.key'] }, async (request, reply) => {
    const [, phase, resource] = request.url.split(/[/?]/);
    const response = await judge(await text(request), phase, watching.get(resource));
    reply.setHeader('content-type', 'application/json');
    reply.end(JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const webhook = (phase, { group, resource }) => ({
    name: `${resource}.recorder.example.com`,
    clientConfig: {
      url: `https://127.0.0.1:${server.address().port}/${phase}/${resource}`,
      caBundle: base64(files['ca.crt']),
    },
    rules: [
      { apiGroups: [group], apiVersions: ['*'], resources: [resource], operations: ['CREATE', 'UPDATE'] },
    ],
    sideEffects: 'None',
    timeoutSeconds: 30,
    admissionReviewVersions: ['v1'],
  });

  return {
    /**
     * Sends one write. Returns its outcome, and the engine's input and result. Only one write for each kind may be in
     * flight.
     */
    async observe(subject, engine, send) {
      const seen = { warnings: [] };
      watching.set(subject.match.resource, { ...engine, seen });
      const outcome = await send();
      return { ...seen, outcome };
    },
    async register() {
      for (const [phase, path] of Object.entries(CONFIGURATIONS))
        await plane.create(path, {
          metadata: { name: 'recorder' },
          webhooks: subjects.map(({ match }) => webhook(phase, match)),
        });
    },
    async unregister() {
      for (const path of Object.values(CONFIGURATIONS)) await plane.must('DELETE', `${path}/recorder`);
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
