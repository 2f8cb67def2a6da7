import { join } from 'node:path';
import type { KubernetesObject } from '@kubernetes/client-node';
import { writeFilesAtomically } from '../base/write-files-atomically.js';
import type { App } from './app.js';
import { callersRole } from './rbac.js';
import { namespaceManifest, workloadObjects, type WorkloadOptions } from './workload.js';

/** One part of an install: its CRDs, the workload, or the registration that makes the API server call it. */
export type InstallPart = 'crd' | 'workload' | 'registration';

/** Returns the objects of an install, or of one part of it, in the order in which to apply them. */
export function installObjects(app: App, options: WorkloadOptions, only?: InstallPart): KubernetesObject[] {
  const isWanted = (part: InstallPart): boolean => (only ?? part) === part;
  return [
    ...(isWanted('crd') ? (app.definitions ?? []) : []),
    ...(isWanted('workload') ? workloadPart(app, options) : []),
    ...(isWanted('registration') ? registrationPart(app, options) : []),
  ];
}

/** Returns the workload. With `readers`, it includes the callers' role, which the pods check from the start. */
function workloadPart(app: App, options: WorkloadOptions): KubernetesObject[] {
  const { readers } = options;
  const flags = [...app.flags, ...(readers && app.callers ? [app.callers.flag] : [])];
  return [
    namespaceManifest(app, options),
    ...workloadObjects({ ...app, flags }, options),
    ...(readers ? callersRole(app, readers) : []),
  ];
}

/**
 * Returns the registration. The API server authorizes each request that it proxies, so a registered app needs the
 * callers' role even without `readers`.
 */
function registrationPart(app: App, { readers }: WorkloadOptions): KubernetesObject[] {
  return [...(!readers && app.registration.length > 0 ? callersRole(app) : []), ...app.registration];
}

/** Writes the files of a chart into a folder, all of them or none. */
export async function writeChartFiles(folder: string, files: Record<string, string>): Promise<void> {
  await writeFilesAtomically(
    Object.entries(files).map(([name, text]) => ({ path: join(folder, name), text })),
  );
}
