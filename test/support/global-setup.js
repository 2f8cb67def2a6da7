import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { helmProgram, kubernetesPrograms } from './programs.js';

export default function setup({ provide }) {
  const programs = kubernetesPrograms();
  const helm = helmProgram();
  if (!programs || !helm) {
    const message =
      `Tests that need ${programs ? 'Helm 4' : 'kube-apiserver, kube-controller-manager, etcd and kubectl'} cannot run. ` +
      'Put the programs on PATH or in KUBEBUILDER_ASSETS, or install micromamba, which fetches them from conda-forge.';
    if (process.env.CI === 'true') throw new Error(message);
    console.error(`\n${message} They are skipped.\n`);
  }
  provide('programs', programs);
  provide('helm', helm);

  const scratch = mkdtempSync(join(tmpdir(), 'kube-usher-'));
  process.env.KUBE_USHER_SCRATCH = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
