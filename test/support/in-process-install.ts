import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe } from 'vitest';
import { describeWithCluster, helm, programs } from './cluster-suite.js';
import { MUTATING_POLICY_FLAGS } from './control-plane.js';
import { builtIn } from './kinds.js';
import { CLI, run, succeed } from './processes.js';

/** A suite whose control plane serves mutating policies. It is skipped on a version that has none. */
export function describeWithMutatingPolicies(name: string, body: (plane) => void): void {
  const minor = Number((process.env.KUBERNETES_VERSION || '1.34').split('.')[1]);
  if (minor >= 34) describeWithCluster(name, body, MUTATING_POLICY_FLAGS);
  else describe.skip(name, () => body({}));
}

export const MODE_FLAGS = {
  none: [],
  validation: ['--in-process=validation'],
  all: ['--in-process=all', '--kube-version=1.34'],
};

const match = [builtIn.configMaps];
export const FREEZE_ID = { name: 'freeze', match, setOnce: { fields: ['data.id'] } };
/** Rules on ConfigMaps that compile to both a validating and a mutating policy. */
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

/** The shell blocks under a heading of docs/install-built-in.md, or else of docs/install.md. */
export function documented(heading: string): string[] {
  const section = ['docs/install-built-in.md', 'docs/install.md']
    .flatMap((page) => readFileSync(page, 'utf8').split(/^##+ /m))
    .find((text) => text.startsWith(`${heading}\n`));
  const blocks = section?.match(/(?<=^```sh\n)[^`]*/gm);
  if (!blocks) throw new Error(`the manual has no commands under "${heading}"`);
  return blocks;
}

/** Runs documented commands with the real programs. A `sleep` lasts until the API server has loaded what came before it. */
export async function follow(plane, script: string, cwd: string, prelude = ''): Promise<void> {
  const path = [programs.kubectl, helm].filter(Boolean).map(dirname).join(':');
  const env = { ...plane.env, PATH: `${path}:${process.env.PATH}` };
  const start = `set -eo pipefail\nkube-usher() { "${process.execPath}" "${CLI}" "$@"; }\n${prelude}\n`;
  // Each part has a shell of its own, so each needs the script's functions.
  const functions = script.match(/^\w+\(\) \{.*\n/gm)?.join('') ?? '';
  for (const [index, part] of script.split(/^sleep \d+$/m).entries()) {
    if (index > 0) await Promise.all([plane.policiesSettled(), plane.admissionSettled()]);
    await succeed(run('bash', ['-c', start + functions + part], { env, cwd }));
  }
}

/** The kinds of our installed policies and bindings, one for each object. */
export async function installedPolicyKinds(plane): Promise<string[]> {
  const list = await succeed(
    plane.kubectl(['get', 'api-extensions', '-l', 'kube-usher.dev/policy', '-ojson']),
  );
  // On 1.30 an empty list of policies has no `items`, so kubectl takes it for an object.
  return JSON.parse(list)
    .items.map(({ kind }) => kind)
    .filter((kind) => !kind.endsWith('List'))
    .sort();
}

/** The kinds of policy and binding that `MIXED_RULES` installs. */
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
