import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { programs } from './cluster-suite.js';
import { startControlPlane } from './control-plane.js';
import { rulesText } from './kinds.js';
import { cli, run, scratch, scratchFile, succeed, until } from './processes.js';

export const CONFIG_MAP_RULE = {
  match: [{ group: '', kind: 'ConfigMap', resource: 'configmaps' }],
  copyToLabels: { fields: [{ field: 'data.tier', label: 'tier' }] },
};

const NO_PROXIES = Object.fromEntries(
  ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [[name], [name.toLowerCase()]]),
);

/** A self-signed client certificate for a user of that name. */
async function clientCertificate(name) {
  const { cert, private: key } = await generate([{ name: 'commonName', value: name }], {
    algorithm: 'sha256',
    keyType: 'ec',
    extensions: [{ name: 'extKeyUsage', clientAuth: true }],
  });
  return { cert, key };
}

/** A suite whose API server takes client certificates too, and records who lists ConfigMaps. */
export function describeAccess(name, body) {
  describe.skipIf(!programs)(name, () => {
    const plane = {};
    beforeAll(async () => {
      const certificates = { carol: await clientCertificate('carol'), dave: await clientCertificate('dave') };
      const folder = scratch({
        'clients.crt': `${certificates.carol.cert}\n${certificates.dave.cert}`,
        'rules.yaml': rulesText(CONFIG_MAP_RULE),
        'audit.yaml': stringify({
          apiVersion: 'audit.k8s.io/v1',
          kind: 'Policy',
          omitStages: ['RequestReceived'],
          rules: [{ level: 'Metadata', verbs: ['list'], resources: [{ resources: ['configmaps'] }] }],
        }),
      });
      const started = await startControlPlane(programs, [
        `--client-ca-file=${folder}/clients.crt`,
        `--audit-policy-file=${folder}/audit.yaml`,
        `--audit-log-path=${folder}/audit.log`,
      ]);
      Object.assign(plane, started, { certificates }, helpers(started, folder));
      await succeed(
        plane.kubectl(['create', 'clusterrole', 'lister', '--verb=list', '--resource=configmaps']),
      );
      const everyone = ['--clusterrole=lister', '--group=system:authenticated'];
      await succeed(plane.kubectl(['create', 'clusterrolebinding', 'lister', ...everyone]));
    });
    afterAll(() => plane.stop?.());
    body(plane);
  });
}

function helpers(plane, folder) {
  const caFile = parse(readFileSync(plane.env.KUBECONFIG, 'utf8')).clusters[0].cluster[
    'certificate-authority'
  ];
  const options = (KUBECONFIG, env) => ({
    env: { ...NO_PROXIES, KUBECONFIG, KUBECACHEDIR: scratch(), ...env },
  });
  const findArgs = ['find', `--rules=${folder}/rules.yaml`, 'configmaps', 'data.tier=gold'];
  const tools = {
    kubectl: (file, flags = [], env) =>
      run(programs.kubectl, ['get', 'configmaps', ...flags], options(file, env)),
    usher: (file, flags = [], env) => cli([...findArgs, ...flags], options(file, env)),
  };
  const config = (user = { token: plane.tokens.guest }, cluster = {}) => ({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'main',
    contexts: [{ name: 'main', context: { cluster: 'main', user: 'main' } }],
    clusters: [{ name: 'main', cluster: { server: plane.url, 'certificate-authority': caFile, ...cluster } }],
    users: [{ name: 'main', user }],
  });

  /**
   * Returns the user that the API server's audit log records for a tool. Each run lists a unique namespace, which
   * identifies its log entry.
   */
  async function seenAs(tool, file, flags = [], env) {
    const namespace = randomUUID();
    await succeed(tools[tool](file, [`--namespace=${namespace}`, ...flags], env));
    const line = await until(() =>
      readFileSync(join(folder, 'audit.log'), 'utf8')
        .split('\n')
        .slice(0, -1)
        .find((entry) => entry.includes(namespace)),
    );
    const { user, impersonatedUser = user } = JSON.parse(line);
    return impersonatedUser;
  }

  return {
    ca: readFileSync(caFile, 'utf8'),
    findArgs,
    tools,
    config,
    seenAs,
    /** The path of a kubeconfig, with other files beside it. */
    write: (user, cluster, files) =>
      join(scratch({ kubeconfig: stringify(config(user, cluster)), ...files }), 'kubeconfig'),
    save: (content) => scratchFile(stringify(content)),
    /** Expects kubectl and kube-usher to authenticate as the same user, and returns that user. */
    async bothAre(...args) {
      const expected = await seenAs('kubectl', ...args);
      expect(await seenAs('usher', ...args)).toEqual(expected);
      return expected;
    },
    /** Expects kubectl and kube-usher both to fail, and returns kube-usher's one-line error. */
    async bothRefuse(...args) {
      expect((await tools.kubectl(...args)).code).toBe(1);
      const { code, stderr } = await tools.usher(...args);
      expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: .*\n$/)]);
      return stderr;
    },
  };
}
