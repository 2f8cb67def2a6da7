import { BlockList, isIP } from 'node:net';
import { InputError } from '../../base/errors.js';

// Chooses a proxy by Go's rules, as kubectl does. npm's proxy-from-env differs: it matches no CIDR ranges or
// subdomains, and it proxies loopback addresses.

const NEVER_PROXIED = ['127.0.0.0/8', '::1'];

/** Parses a URL, where a bare `host:port` means plain HTTP. Returns `undefined` if it is invalid. */
export function parseUrlOrHost(text: string): URL | undefined {
  const whole = text.includes('://') ? text : `http://${text}`;
  return URL.canParse(whole) ? new URL(whole) : undefined;
}

/**
 * Returns the proxy for a server: the kubeconfig's `proxy-url`, or else HTTPS_PROXY or HTTP_PROXY subject to NO_PROXY.
 * `undefined` means a direct connection.
 */
export function proxyFor(server: URL, proxyUrl?: string, env = process.env): URL | undefined {
  if (proxyUrl !== undefined) return parseProxyUrl(proxyUrl, "the kubeconfig's proxy-url");
  const setting = (name: string): string => [env[name], env[name.toLowerCase()]].find(Boolean) ?? '';
  const [variable, defaultPort] =
    server.protocol === 'https:' ? ['HTTPS_PROXY', '443'] : ['HTTP_PROXY', '80'];
  const host = withoutBrackets(server.hostname);
  const exempt = [...NEVER_PROXIED, ...setting('NO_PROXY').toLowerCase().split(',')];
  const isDirect =
    setting(variable) === '' ||
    host === 'localhost' ||
    exempt.some((pattern) => matchesNoProxy(pattern.trim(), host, server.port || defaultPort));
  return isDirect ? undefined : parseProxyUrl(setting(variable), variable);
}

function parseProxyUrl(text: string, source: string): URL {
  const url = parseUrlOrHost(text);
  if (url && /^(https?|socks(4a?|5h?)?):$/.test(url.protocol)) return url;
  // The message omits the URL, which may contain a password.
  throw new InputError(`${source} is not an http://, https:// or socks5:// URL`);
}

function matchesNoProxy(pattern: string, host: string, port: string): boolean {
  if (pattern === '*') return true;
  const [, name = pattern, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(pattern) ?? [];
  if (name === '' || onlyPort !== port) return false;
  if (isIP(host)) return cidrContains(withoutBrackets(name), host);
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function cidrContains(range: string, address: string): boolean {
  const [, network = '', length] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const [family, bits] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const prefix = Number(length ?? bits);
  if (isIP(network) !== isIP(address) || prefix > bits) return false;
  const list = new BlockList();
  list.addSubnet(network, prefix, family);
  return list.check(address, family);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}
