import { beforeAll, describe, expect, test } from 'vitest';
import { issueCa, issueLeaf } from '../../src/certificates/issue.js';
import { issueCertificateSet, readCertificateSet, toSecretFiles } from '../../src/certificates/rotation.js';
import { serviceDnsNames } from '../../src/kubernetes/objects.js';
import { DAY, foreignFiles, isValidNow, LIFETIMES, shiftedClock } from '../support/certificates.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { freshInstall, SECRET } from '../support/installed.js';
import { rulesText, widgets } from '../support/kinds.js';
import { cli, scratchFile, succeed } from '../support/processes.js';
import { SIZE_RULE } from '../support/rolling-writes.js';

const policy = { names: serviceDnsNames('kube-usher', 'kube-usher'), lifetimes: LIFETIMES };
const inDays = (days) => Date.now() + days * DAY;
const ourFiles = async (days = 0) => toSecretFiles(await issueCertificateSet(policy, [], inDays(days)));
const pair = (files) => ({ 'tls.crt': files['tls.crt'], 'tls.key': files['tls.key'] });
const JUNK = { 'ca.crt': 'junk', 'ca.key': 'junk', 'tls.crt': 'junk', 'tls.key': 'junk' };

describeWithCluster('the certificate Secret', (plane) => {
  let manifests;
  const fresh = (args) => freshInstall(plane, manifests, args);
  beforeAll(async () => {
    const rules = scratchFile(rulesText(SIZE_RULE, { setOnce: { fields: ['spec.id'] } }));
    manifests = await succeed(cli(['manifests', `--rules=${rules}`]));
    await plane.define(widgets);
  });

  describe('of someone else', () => {
    test.each([
      ['a TLS pair', async () => pair(await foreignFiles('rsa')), 'tls.crt holds a certificate'],
      ['a CA and leaf laid out like ours', foreignFiles, 'ca.crt holds a certificate'],
      ['unrelated keys', () => ({ password: 'hunter2' }), 'it holds "password"'],
      ['damaged files', () => JUNK, 'it holds "ca.crt"'],
      ['a key alone', async () => ({ 'tls.key': (await foreignFiles())['tls.key'] }), 'it holds "tls.key"'],
      [
        'their pair beside our CA',
        async () => ({ ...(await ourFiles()), ...pair(await foreignFiles()) }),
        'tls.crt holds a certificate',
      ],
      [
        'their RSA key among ours',
        async () => ({ ...(await ourFiles()), 'tls.key': (await foreignFiles('rsa'))['tls.key'] }),
        'tls.key holds a key',
      ],
      [
        'their CA after ours',
        async () => {
          const ours = await ourFiles();
          return { ...ours, 'ca.crt': ours['ca.crt'] + (await foreignFiles())['ca.crt'] };
        },
        'ca.crt holds a certificate',
      ],
    ])('with %s is refused at start, and nothing is written', async (_name, files, evidence) => {
      const install = await fresh();
      const before = await install.setFiles(await files());
      const { code, stdout, stderr } = await plane.cli([
        'serve',
        '--cert-secret=kube-usher/kube-usher-tls',
        '--port=0',
        '--metrics-port=0',
        '--preset=kyma',
      ]);
      expect([code, stderr]).toEqual([
        2,
        expect.stringMatching(
          /^error: will not overwrite the Secret kube-usher\/kube-usher-tls: .*--cert-dir\n$/,
        ),
      ]);
      expect(stderr).toContain(evidence);
      expect(stdout + stderr).not.toMatch(/hunter2|BEGIN/);
      expect([await plane.get(SECRET), await install.bundles()]).toEqual([before, ['', '']]);
    });

    test('that takes the place of ours is left alone while the last pair serves, until it is emptied', async () => {
      const install = await fresh();
      await install.start({});
      const [served, bundles] = [await install.served(), await install.bundles()];
      const theirs = await install.setFiles(await foreignFiles());
      await expect.poll(() => JSON.stringify(install.logs())).toContain('will not overwrite the Secret');
      expect([
        await plane.get(SECRET),
        await install.served(),
        await install.bundles(),
        await install.write(),
      ]).toEqual([theirs, served, bundles, 's']);

      await plane.merge(SECRET, { data: null });
      await expect.poll(async () => (await install.files())['ca.crt'] ?? '').toContain(bundles[0]);
      expect(await install.write()).toBe('s');
    });
  });

  describe('of our own', () => {
    test('is known by its issuer alone, and is not rewritten', async () => {
      const install = await fresh();
      const files = { ...(await ourFiles()), note: 'kept' };
      await install.setFiles(files);
      await install.start({});
      expect([await install.files(), await install.served()]).toEqual([files, [files['tls.crt']]]);
    });

    test.each([
      ['a damaged leaf', () => ({ 'tls.crt': 'junk' })],
      ['a damaged CA', () => ({ 'ca.crt': 'junk' })],
      ['no CA key', () => ({ 'ca.key': null })],
      ['the wrong key', (files) => ({ 'tls.key': files['ca.key'] })],
    ])('heals from %s, with only the issuer to know it by', async (_name, damage) => {
      const install = await fresh();
      const files = await ourFiles();
      await install.setFiles({ ...files, ...damage(files), note: 'kept' });
      await install.start({});
      const healed = await install.files();
      expect([[readCertificateSet(healed).leaf.pem], healed.note]).toEqual([await install.served(), 'kept']);
    });

    test('heals when every value is damaged, since the API server recorded who filled it', async () => {
      const install = await fresh();
      await install.start({});
      await install.setFiles(JUNK);
      await expect.poll(async () => (await install.files())['tls.key']).toContain('PRIVATE KEY');
      expect(await install.write()).toBe('s');
    });
  });

  describe('under wrong clocks', () => {
    test.each([61, 4000, -100, -4000])(
      'a replica that is %i days off issues valid certificates, and then nobody writes',
      async (days) => {
        const install = await fresh();
        await install.start(shiftedClock(days));
        const [first] = install.logs();
        expect(Math.round((first.time - Date.now()) / DAY)).toBe(days);
        const secret = await plane.get(SECRET);
        await install.start({}, shiftedClock(-days));
        await install.awaitRound();
        expect([await plane.get(SECRET), await install.write()]).toEqual([secret, 's']);
        expect(await install.served()).toEqual(Array(3).fill(atob(secret.data['tls.crt'])));
        expect(install.logs().filter(({ level }) => level !== 'info')).toEqual([]);
      },
    );

    test('a replica that is behind renews on time', async () => {
      const install = await fresh();
      const old = await ourFiles(-70);
      await install.setFiles(old);
      await install.start(shiftedClock(-65));
      const files = await install.files();
      expect([files['ca.crt'] === old['ca.crt'], files['tls.crt'] === old['tls.crt']]).toEqual([true, false]);
    });

    const withLeaf = async (certs, now) => ({
      ...certs,
      leaf: await issueLeaf(certs.ca, policy.names, LIFETIMES, now),
    });
    const withCa = async (certs, now) => ({
      ...certs,
      ca: await issueCa(LIFETIMES, now),
      previousCas: [certs.ca.certificate],
    });

    test.each([
      ['a leaf from 61 days ahead', (certs) => withLeaf(certs, inDays(61))],
      ['a leaf from 100 days behind', (certs) => withLeaf(certs, inDays(-100))],
      ['a CA from 7 years ahead', (certs) => withCa(certs, inDays(2600))],
      [
        'a CA and its leaf from 7 years ahead',
        async (certs) => withLeaf(await withCa(certs, inDays(2600)), inDays(2600)),
      ],
      ['a CA from 11 years behind', (certs) => withCa(certs, inDays(-4000))],
      ['nothing but a CA and leaf from 11 years ahead', () => issueCertificateSet(policy, [], inDays(4000))],
      [
        'nothing but a CA and leaf from 11 years behind',
        () => issueCertificateSet(policy, [], inDays(-4000)),
      ],
    ])('%s is replaced, and the CA in use stays trusted', async (_name, spoil) => {
      const install = await fresh();
      await install.start({});
      const before = await install.files();
      await install.setFiles(toSecretFiles(await spoil(readCertificateSet(before))));
      await expect
        .poll(async () => {
          const files = await install.files();
          return isValidNow(files['ca.crt']) && isValidNow(files['tls.crt']);
        })
        .toBe(true);
      await install.awaitRound();
      for (const bundle of await install.bundles()) expect(bundle).toContain(before['ca.crt']);
      expect([(await install.served()).every(isValidNow), await install.write()]).toEqual([true, 's']);
    });

    test('a first replica heals what a wrong clock left', async () => {
      const install = await fresh();
      await install.setFiles(await ourFiles(61));
      await install.start({});
      expect((await install.served()).map(isValidNow)).toEqual([true]);
    });

    test('a writer that insists on its own clock gets no race, and breaks no write', async () => {
      const install = await fresh();
      await install.start({});
      const early = toSecretFiles(await withLeaf(readCertificateSet(await install.files()), inDays(61)));
      const startedAt = performance.now();
      for (let attempt = 0; attempt < 50; attempt++) {
        await install.setFiles(early);
        expect([await install.write(), (await install.served()).map(isValidNow)]).toEqual(['s', [true]]);
      }
      const corrections = () => install.logs().filter(({ msg }) => msg.includes('check the clocks')).length;
      await expect.poll(corrections).toBeGreaterThan(0);
      // A slow machine only raises this bound.
      expect(corrections()).toBeLessThanOrEqual(1 + (performance.now() - startedAt) / 30_000);
    });
  });
});
