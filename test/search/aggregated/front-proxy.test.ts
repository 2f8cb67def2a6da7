import { Agent } from 'node:https';
import { Router } from 'express';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test } from 'vitest';
import { issueCertificateSet } from '../../../src/certificates/rotation.js';
import { frontProxyIn, proxiedCaller } from '../../../src/search/aggregated/front-proxy.js';
import { listen, createTlsListener } from '../../../src/server/listeners.js';
import { ClientCertVerifier } from '../../../src/server/client-cert-verifier.js';
import { request } from '../../support/processes.js';

const HEADERS = { 'requestheader-username-headers': '["X-Who"]' };
const callerFor = (data, headersDistinct) =>
  proxiedCaller({ headersDistinct }, 'proxy', frontProxyIn({ ...HEADERS, ...data }))?.name;

test.each([
  ['["other","proxy"]', 'ann'],
  ['["other"]', undefined],
  ['["Proxy"]', undefined],
  ['[]', 'ann'],
])('the allowed names %s let the proxy speak for %s', (names, user) => {
  expect(callerFor({ 'requestheader-allowed-names': names }, { 'x-who': ['ann'] })).toBe(user);
});

test('a header that the cluster does not name says nothing', () => {
  expect(callerFor({}, { 'x-remote-user': ['ann'] })).toBeUndefined();
});

test.each(['proxy', '"proxy"', '[1]'])(
  'the allowed names %s are an error, and do not allow any name',
  (names) => {
    expect(() => frontProxyIn({ 'requestheader-allowed-names': names })).toThrow('is not a list of names');
  },
);

const issue = (value, issuer, cA = true) =>
  generate([{ name: 'commonName', value }], {
    keyType: 'ec',
    algorithm: 'sha256',
    ca: issuer && { cert: issuer.cert, key: issuer.private },
    extensions: [cA ? { name: 'basicConstraints', cA } : { name: 'extKeyUsage', clientAuth: true }],
  });

test('two bundles are told apart by signatures, through intermediates and on every connection', async () => {
  const roots = [await issue('users'), await issue('proxies')];
  const certificates = new ClientCertVerifier();
  certificates.setCaBundles(roots.map(({ cert }) => cert));
  const { server, setCertificate } = createTlsListener(
    Router().get('/', ({ socket }, response) =>
      response.json(roots.map(({ cert }) => certificates.isVerified(socket, cert))),
    ),
    certificates,
  );
  const own = await issueCertificateSet(
    { names: ['127.0.0.1'], lifetimes: { leaf: 600_000, ca: 600_000 } },
    [],
  );
  setCertificate(own.leaf);
  const url = `https://${await listen(server, '127.0.0.1', 0, '--port')}`;
  onTestFinished(() => void server.close());

  async function verdictsUnder(root, name, ...others) {
    const intermediate = await issue(name, root);
    const leaf = await issue('proxy', intermediate, false);
    const cert = [leaf, ...others, intermediate].map((each) => each.cert).join('\n');
    const options = { ca: own.ca.pem, cert, key: leaf.private, agent: new Agent() };
    const verdicts = (await request(url, options)).json;
    expect((await request(url, options)).json).toEqual(verdicts);
    return verdicts;
  }
  expect(await verdictsUnder(roots[0], 'team')).toEqual([true, false]);
  expect(await verdictsUnder(roots[1], 'team')).toEqual([false, true]);
  // The proxies' CA did sign an intermediate of that name, but with another key.
  expect((await verdictsUnder(roots[0], 'team', await issue('team', roots[1])))[1]).toBe(false);
  expect((await verdictsUnder(roots[0], 'proxies'))[1]).toBe(false);
});
