import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { ReportedError } from '../../base/errors.js';
import type { ConfigMapData } from '../../kubernetes/wire.js';
import type { Caller } from '../access/home-cluster.js';

/**
 * The API server's front proxy settings: the client certificate that it presents when it proxies a request, and the
 * headers in which it names the user.
 */
export interface FrontProxy {
  /** The proxy's CA in PEM, or "" if the cluster has no front proxy. */
  ca: string;
  /** The common names allowed in the proxy's certificate. As in Kubernetes, an empty list allows any name. */
  names: string[];
  headers: Record<'user' | 'uid' | 'group' | 'extraPrefix', string[]>;
}

/** Parses the front proxy settings from the data of the `extension-apiserver-authentication` ConfigMap. */
export function frontProxyIn(data: ConfigMapData): FrontProxy {
  const headers = (key: string): string[] => listIn(data, key).map((name) => name.toLowerCase());
  return {
    ca: data['requestheader-client-ca-file'] ?? '',
    names: listIn(data, 'requestheader-allowed-names'),
    headers: {
      user: headers('requestheader-username-headers'),
      uid: headers('requestheader-uid-headers'),
      group: headers('requestheader-group-headers'),
      extraPrefix: headers('requestheader-extra-headers-prefix'),
    },
  };
}

/** Parses a JSON list of strings. Throws if it is malformed, because an empty list of names would allow any name. */
function listIn(data: ConfigMapData, key: string): string[] {
  let list: unknown;
  try {
    list = JSON.parse(data[key] || 'null') ?? [];
  } catch {
    list = undefined;
  }
  if (Array.isArray(list) && list.every((each) => typeof each === 'string')) return list;
  throw new ReportedError(`its ${key} is not a list of names`);
}

/**
 * Returns the user named in a proxied request's headers, or `undefined` if there is none or `certificateName` is not
 * allowed. The client certificate must already have been verified against the proxy's CA.
 */
export function proxiedCaller(
  { headersDistinct }: Pick<IncomingMessage, 'headersDistinct'>,
  certificateName: string,
  { names, headers }: FrontProxy,
): Caller | undefined {
  if (names.length > 0 && !names.includes(certificateName)) return undefined;
  // The API server writes UTF-8, and Node reads Latin-1.
  const valuesOf = (header: string): string[] =>
    (headersDistinct[header] ?? []).filter(Boolean).map((value) => Buffer.from(value, 'latin1').toString());
  const [[name], [uid]] = [headers.user.flatMap(valuesOf), headers.uid.flatMap(valuesOf)];
  if (name === undefined) return undefined;
  const extra = headers.extraPrefix.flatMap((prefix) =>
    Object.keys(headersDistinct)
      .filter((header) => header.startsWith(prefix))
      .map((header) => [unescape(header.slice(prefix.length)), valuesOf(header)] as const),
  );
  return { name, uid, groups: headers.group.flatMap(valuesOf), extra: Object.fromEntries(extra) };
}
