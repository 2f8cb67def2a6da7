import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { issueCertificateSet, toSecretFiles } from '../../src/certificates/rotation.js';

// Go writes some unset fields as null, and OpenAPI does not say which. So for each struct of the built-in kinds, this
// sends an object that holds an empty one, and a webhook notes what admission gets in its place.

const CONFIGURATIONS = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';

/** Yields each struct that a kind can hold with the shortest path to it, unless it is in `done`. */
function* pathsToStructs(root, structs, done) {
  const queue = [[root, []]];
  const queued = new Set([root]);
  for (const [name, path] of queue) {
    if (!done.has(name)) yield [name, path];
    for (const [key, type] of Object.entries(structs.get(name))) {
      const [, collections, inner] = /^((?:\[]|{})*)(.*?)[?!]?$/.exec(type);
      if (!structs.has(inner) || queued.has(inner)) continue;
      queued.add(inner);
      const steps = (collections.match(/../g) ?? []).map((brackets) => (brackets === '[]' ? 0 : 'key'));
      queue.push([inner, [...path, key, ...steps]]);
    }
  }
}

/** Returns what admission gets for an empty struct, by its name. `kinds` have a `path` to create them at. */
export async function emptyStructs(plane, kinds, structs) {
  const lifetimes = { leaf: 86_400_000, ca: 864_000_000 };
  const files = toSecretFiles(await issueCertificateSet({ names: ['127.0.0.1'], lifetimes }, []));
  let seen;
  const server = createServer({ cert: files['tls.crt'], key: files['tls.key'] }, async (incoming, reply) => {
    const { request, ...review } = await json(incoming);
    const isOurs = request.options.fieldManager === 'empty';
    if (isOurs) seen = request.object;
    reply.setHeader('content-type', 'application/json');
    reply.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: !isOurs } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const webhook = {
    name: 'empty-structs.example.com',
    clientConfig: {
      url: `https://127.0.0.1:${server.address().port}`,
      caBundle: Buffer.from(files['ca.crt']).toString('base64'),
    },
    rules: [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['CREATE'] }],
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
  };
  // Without it, the API server holds each Pod for over a second, and then refuses it.
  await plane.create('/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'default' } });
  await plane.create(CONFIGURATIONS, { metadata: { name: 'empty-structs' }, webhooks: [webhook] });
  await plane.admissionSettled();

  const found = new Map();
  try {
    for (const { type, path: collection } of kinds)
      for (const [name, path] of pathsToStructs(type, structs, found)) {
        seen = undefined;
        const object = path.reduceRight((value, step) => (step === 0 ? [value] : { [step]: value }), {});
        await plane.send('POST', `${collection}?dryRun=All&fieldManager=empty`, object);
        const struct = path.reduce((value, step) => value?.[step], seen);
        if (struct) found.set(name, struct);
      }
  } finally {
    await plane.must('DELETE', `${CONFIGURATIONS}/empty-structs`);
    server.closeAllConnections();
    server.close();
  }
  return found;
}
