import { expect, test } from 'vitest';
import { issueCa, issueLeaf } from '../../src/certificates/issue.js';
import { nextRotationStep, readCertificateSet, toSecretFiles } from '../../src/certificates/rotation.js';
import { LIFETIMES as lifetimes } from '../support/certificates.js';

test('a rotation does not switch the leaf until the new CA is trusted', async () => {
  const policy = { names: ['a.svc'], lifetimes };
  const old = await issueCa(lifetimes);
  const rotating = readCertificateSet(
    toSecretFiles({
      ca: await issueCa(lifetimes),
      previousCas: [old.certificate],
      leaf: await issueLeaf(old, policy.names, lifetimes),
    }),
  );
  expect(await nextRotationStep(rotating, policy, false)).toBeUndefined();
  const { certs } = await nextRotationStep(rotating, policy, true);
  expect(certs.leaf.certificate.issuer).toBe(rotating.ca.certificate.subject);
  // The old CA stays through the overlap.
  expect([certs.previousCas.length, await nextRotationStep(certs, policy, true)]).toEqual([1, undefined]);
});
