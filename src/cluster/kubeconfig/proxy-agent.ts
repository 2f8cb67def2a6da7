import type { Agent, ClientRequest } from 'node:http';
import type { ConnectionOptions } from 'node:tls';

/**
 * Creates an agent for one request through a proxy. `signal` closes a connection that an HTTP proxy leaves hanging.
 * `trustOptions` apply to a proxy that itself uses TLS, which kubectl verifies with the cluster's settings.
 */
export async function proxyAgent(
  proxy: URL,
  toHttps: boolean,
  trustOptions: ConnectionOptions,
  signal: AbortSignal,
): Promise<Agent> {
  if (proxy.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // Go lets the proxy resolve the host name. This library calls that mode socks5h.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'));
  }
  if (!toHttps) {
    const { HttpProxyAgent } = await import('http-proxy-agent');
    return new HttpProxyAgent(proxy, { ...trustOptions, signal });
  }
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  const agent = new HttpsProxyAgent(proxy, { ...trustOptions, signal });
  // Otherwise the library would present the proxy's 403 or 404 as the API server's response.
  return agent.on('proxyConnect', ({ statusCode }: { statusCode: number }, request: ClientRequest) => {
    if (statusCode !== 200) request.destroy(new Error(`the proxy ${proxy.host} answered ${statusCode}`));
  });
}
