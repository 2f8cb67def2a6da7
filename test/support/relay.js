import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { pipeline } from 'node:stream';
import { parse } from 'yaml';

/**
 * Starts a loopback proxy to a control plane, authenticated as its admin. `plane` may be changed. `fault` handles each
 * request for which it returns true, and `pipe` does the same for response bodies.
 */
export async function relayTo(plane, onFinished) {
  const agent = new https.Agent({ keepAlive: true });
  const server = http.createServer(
    (request, response) => relay.fault?.(request, response) || forward(request, response),
  );
  function forward(request, response) {
    const { url, env, tokens } = relay.plane;
    const [{ cluster }] = parse(readFileSync(env.KUBECONFIG, 'utf8')).clusters;
    const options = {
      agent,
      method: request.method,
      ca: readFileSync(cluster['certificate-authority']),
      headers: { ...request.headers, authorization: `Bearer ${tokens.admin}` },
    };
    const onward = https.request(url + request.url, options, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      if (!relay.pipe?.(request, answer, response)) pipeline(answer, response, () => {});
    });
    request.pipe(onward.on('error', () => response.destroy()));
  }
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onFinished(() => (server.close(), server.closeAllConnections(), agent.destroy()));
  const relay = {
    plane,
    forward,
    url: `http://127.0.0.1:${server.address().port}`,
    disconnect: () => server.closeAllConnections(),
  };
  return relay;
}
