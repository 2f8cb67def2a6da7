import type { Agent, ClientRequest } from 'node:http';
import type { ConnectionOptions } from 'node:tls';

/**
 * An agent for one request through a proxy. The signal closes a connection that an HTTP proxy leaves
 * hanging. `trust` is for a proxy that itself speaks TLS, which kubectl checks as it does the cluster.
 */
export async function proxyAgent(
  proxy: URL,
  toHttps: boolean,
  trustOptions: ConnectionOptions,
  signal: AbortSignal,
): Promise<Agent> {
  if (proxy.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // Go leaves it to the proxy to look the name up, which this library calls socks5h.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'));
  }
  if (!toHttps) {
    const { HttpProxyAgent } = await import('http-proxy-agent');
    return new HttpProxyAgent(proxy, { ...trustOptions, signal });
  }
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  const agent = new HttpsProxyAgent(proxy, { ...trustOptions, signal });
  // The library would pass the proxy's 403 or 404 off as the API server's.
  return agent.on('proxyConnect', ({ statusCode }: { statusCode: number }, request: ClientRequest) => {
    if (statusCode !== 200) request.destroy(new Error(`the proxy ${proxy.host} answered ${statusCode}`));
  });
}
