import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BETA_FLAGS } from '../../src/webhook/policies/in-process.js';
import { helm, programs } from './cluster-suite.js';
import { builtIn } from './kinds.js';
import { CLI, run, succeed, until } from './processes.js';

export const SERVING_MUTATING_POLICIES = BETA_FLAGS.split(' ');
export const MODE_FLAGS = {
  none: [],
  validation: ['--in-process=validation'],
  all: ['--in-process=all', '--kube-version=1.34'],
};

const match = [builtIn.configMaps];
export const FREEZE_ID = { name: 'freeze', match, setOnce: { fields: ['data.id'] } };
/** Rules on ConfigMaps that take both kinds of policy. */
export const MIXED_RULES = [
  {
    name: 'labels',
    match,
    copyToLabels: {
      fields: [
        { field: 'data.size', label: 'size' },
        { fromNamespace: 'metadata.labels.team', label: 'team' },
      ],
    },
  },
  { name: 'tier', match, setFields: { fields: [{ field: 'data.tier', value: 'basic' }] } },
  FREEZE_ID,
];

/** The shell blocks under a heading of docs/install.md. */
export function documented(heading: string): string[] {
  const section = readFileSync('docs/install.md', 'utf8')
    .split(/^##+ /m)
    .find((text) => text.startsWith(`${heading}\n`));
  const blocks = section?.match(/(?<=^```sh\n)[^`]*/gm);
  if (!blocks) throw new Error(`docs/install.md has no commands under "${heading}"`);
  return blocks;
}

/** Runs documented commands with the real programs. A `sleep` lasts until the API server has loaded what came before it. */
export async function follow(plane, script: string, cwd: string, prelude = ''): Promise<void> {
  const path = [programs.kubectl, helm].filter(Boolean).map(dirname).join(':');
  const env = { ...plane.env, PATH: `${path}:${process.env.PATH}` };
  const start = `set -eo pipefail\nkube-usher() { "${process.execPath}" "${CLI}" "$@"; }\n${prelude}\n`;
  for (const [index, part] of script.split(/^sleep \d+$/m).entries()) {
    if (index > 0) await Promise.all([policiesLoaded(plane), plane.admissionSettled()]);
    await succeed(run('bash', ['-c', start + part], { env, cwd }));
  }
}

/** Informers deliver in order, so once a newer policy acts, all earlier changes to policies of its kind are loaded. */
export async function policiesLoaded(plane): Promise<void> {
  const name = `probe-${randomUUID()}`;
  const matchConstraints = {
    objectSelector: { matchLabels: { probe: name } },
    resourceRules: [
      { apiGroups: [''], apiVersions: ['v1'], resources: ['serviceaccounts'], operations: ['CREATE'] },
    ],
  };
  const refuse = { validations: [{ expression: 'false' }] };
  const annotate = {
    reinvocationPolicy: 'Never',
    mutations: [
      {
        patchType: 'JSONPatch',
        jsonPatch: {
          expression: '[JSONPatch{op: "add", path: "/metadata/labels/probed", value: "yes"}]',
        },
      },
    ],
  };
  const probes = [
    ['v1/validating', refuse, { validationActions: ['Warn'] }],
    ['v1beta1/mutating', annotate, {}],
  ] as const;
  const created: string[] = [];
  for (const [kind, spec, binding] of probes) {
    const base = `/apis/admissionregistration.k8s.io/${kind}admissionpolic`;
    if ((await plane.send('GET', `${base}ies?limit=1`)).status === 404) continue;
    await plane.create(`${base}ies`, { metadata: { name }, spec: { matchConstraints, ...spec } });
    await plane.create(`${base}ybindings`, { metadata: { name }, spec: { policyName: name, ...binding } });
    created.push(`${base}ybindings/${name}`, `${base}ies/${name}`);
  }
  const mutates = created.some((path) => path.includes('mutating'));
  await until(async () => {
    const { headers, json } = await plane.send(
      'POST',
      '/api/v1/namespaces/default/serviceaccounts?dryRun=All',
      {
        metadata: { name, labels: { probe: name } },
      },
    );
    return headers.warning?.includes(name) && (!mutates || json.metadata.labels?.probed);
  });
  for (const path of created) await plane.must('DELETE', path);
}

/** The kinds of our installed policies and bindings, one for each object. */
export async function installedPolicyKinds(plane): Promise<string[]> {
  const list = await succeed(
    plane.kubectl(['get', 'api-extensions', '-l', 'kube-usher.dev/policy', '-ojson']),
  );
  return JSON.parse(list)
    .items.map(({ kind }) => kind)
    .sort();
}

/** Those kinds, for `MIXED_RULES`. */
export const POLICY_KINDS = {
  none: [],
  validation: ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
  all: [
    'MutatingAdmissionPolicy',
    'MutatingAdmissionPolicyBinding',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
  ],
};
