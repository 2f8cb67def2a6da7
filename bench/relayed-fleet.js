import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { parse } from 'yaml';
import { scratchFile } from '../test/support/processes.js';
import { deploymentOf, factsOf } from './fleet-objects.js';
import { prepared } from './fleet.js';
import { CERT_DIR, controlPlane } from './harness.js';

const DEPLOYMENTS = '/apis/apps/v1/deployments';
const isNested = (value) => typeof value === 'object' && value !== null;

/** Returns `object`, with missing fields filled in from `model` at any depth. */
function filledFrom(model, object) {
  if (!isNested(model) || !isNested(object)) return object;
  if (Array.isArray(object)) return object.map((element, index) => filledFrom(model[index], element));
  const own = Object.entries(object).map(([key, value]) => [key, filledFrom(model[key], value)]);
  return { ...model, ...Object.fromEntries(own) };
}

/**
 * Simulates more clusters than two cores can run: a relay forwards every cluster name to one real API server. The relay
 * generates only the lists of Deployments, so that they differ by cluster. Watches, RBAC and reviews are real.
 */
export async function startRelayedFleet() {
  const plane = await prepared(await controlPlane());
  const sample = deploymentOf(factsOf('sample', 0));
  const { spec } = await plane.create('/apis/apps/v1/namespaces/tenant-0/deployments?dryRun=All', sample);
  const [{ cluster }] = parse(readFileSync(plane.env.KUBECONFIG, 'utf8')).clusters;
  const agent = new https.Agent({ keepAlive: true, ca: readFileSync(cluster['certificate-authority']) });

  async function list(name, count, query, response) {
    const [from = 0, version = (await plane.get(`${DEPLOYMENTS}?limit=1`)).metadata.resourceVersion] =
      JSON.parse(query.get('continue') ?? '[]');
    const to = Math.min(from + Number(query.get('limit')), count);
    const items = Array.from({ length: to - from }, (_, at) =>
      filledFrom({ spec, metadata: { resourceVersion: '1' } }, deploymentOf(factsOf(name, from + at))),
    );
    const more = to < count && { continue: JSON.stringify([to, version]), remainingItemCount: count - to };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ kind: 'DeploymentList', metadata: { resourceVersion: version, ...more }, items }),
    );
  }

  const pair = {
    cert: readFileSync(join(CERT_DIR, 'tls.crt')),
    key: readFileSync(join(CERT_DIR, 'tls.key')),
  };
  const relay = https.createServer({ ...pair, keepAliveTimeout: 90_000 }, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, plane.url);
    const [, name, count] = request.headers.authorization.split(/[ /]/);
    if (pathname === DEPLOYMENTS && !searchParams.has('watch'))
      return void list(name, Number(count), searchParams, response);
    const headers = { ...request.headers, authorization: `Bearer ${plane.tokens.admin}` };
    const onward = https.request(
      plane.url + request.url,
      { agent, method: request.method, headers },
      (answer) => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        pipeline(answer, response, () => {});
      },
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const server = `https://127.0.0.1:${relay.address().port}`;

  return {
    plane,
    /** Sets up the given number of clusters, each with the given number of Deployments. The first is `hub`. */
    sized(clusters, each) {
      const names = Array.from({ length: clusters }, (_, at) => (at === 0 ? 'hub' : `edge-${at}`));
      const config = {
        clusters: [{ name: 'relay', cluster: { server, 'certificate-authority': join(CERT_DIR, 'ca.crt') } }],
        users: names.map((name) => ({ name, user: { token: `${name}/${each}` } })),
        contexts: names.map((name) => ({ name, context: { cluster: 'relay', user: name } })),
      };
      return { names, tokens: plane.tokens, env: { KUBECONFIG: scratchFile(JSON.stringify(config)) } };
    },
    stop: () => (relay.close().closeAllConnections(), agent.destroy(), plane.stop()),
  };
}
