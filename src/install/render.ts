import { join } from 'node:path';
import type { JsonMap } from '../base/json.js';
import { writeWhole } from '../base/write-whole.js';
import type { App } from './app.js';
import { namespaceManifest, workload, type WorkloadOptions } from './workload.js';

/** One half of an install: what runs, or what has the API server call it. */
export type InstallPart = 'workload' | 'registration';

/** The objects of an install or of one half, in the order in which to apply them. */
export function installObjects(app: App, options: WorkloadOptions, only?: InstallPart): JsonMap[] {
  return [
    ...(only === 'registration' ? [] : [namespaceManifest(app, options), ...workload(app, options)]),
    ...(only === 'workload' ? [] : app.registration),
  ];
}

/** Writes the files of a chart into a folder, all of them or none. */
export async function saveChart(folder: string, files: Record<string, string>): Promise<void> {
  await writeWhole(Object.entries(files).map(([name, text]) => ({ path: join(folder, name), text })));
}
