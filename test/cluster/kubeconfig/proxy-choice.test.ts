import { expect, test } from 'vitest';
import { proxyFor } from '../../../src/cluster/kubeconfig/proxy-choice.js';

// The rules of Go's httpproxy package. Nothing here is looked up or connected to.

const chosen = (server, env) => proxyFor(new URL(server), undefined, env)?.host;

test.each([
  ['api.corp.invalid', '', true],
  ['api.corp.invalid', 'a.invalid, CORP.invalid', false],
  ['corp.invalid', 'corp.invalid', false],
  ['api.corp.invalid', '.corp.invalid', false],
  ['api.corp.invalid', '*.corp.invalid', false],
  ['corp.invalid', '.corp.invalid', true],
  ['megacorp.invalid', 'corp.invalid', true],
  ['corp.invalid', 'corp.invalid:443', false],
  ['corp.invalid:6443', 'corp.invalid:443', true],
  ['192.0.2.7', '192.0.2.0/24', false],
  ['192.0.2.7', '192.0.2.8/29,192.0.2.0/99,.2.7,::/0', true],
  ['192.0.2.7:6443', '192.0.2.7:6443', false],
  ['[2001:db8::1]', '2001:db8::/32', false],
  ['[2001:db8::1]', '2001:db8:0::1', false],
  ['[2001:db8::1]', '[2001:db8::1]:443', false],
  ['[2001:db8::1]', '[2001:db8::1]:80', true],
  ['localhost', '', false],
  ['127.8.8.8', '', false],
  ['[::1]', '', false],
])('%s with no_proxy=%s is proxied: %s', (host, no_proxy, proxied) => {
  expect(chosen(`https://${host}`, { HTTPS_PROXY: 'proxy.invalid:3128', no_proxy })).toBe(
    proxied ? 'proxy.invalid:3128' : undefined,
  );
});

test("only the variable of the server's scheme counts, in upper case first", () => {
  const env = { HTTPS_PROXY: 'upper.invalid', https_proxy: 'lower.invalid', ALL_PROXY: 'all.invalid' };
  expect([chosen('https://a.invalid', env), chosen('http://a.invalid', env)]).toEqual([
    'upper.invalid',
    undefined,
  ]);
});

test('a bad proxy is named by its variable, since its value may hold a password', () => {
  expect(() => chosen('https://a.invalid', { HTTPS_PROXY: 'ftp://me:s3cret@proxy.invalid' })).toThrow(
    /^HTTPS_PROXY is not an http:\/\/, https:\/\/ or socks5:\/\/ URL$/,
  );
});
