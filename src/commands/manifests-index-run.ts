import { InputError } from '../base/errors.js';
import { fixedChart, helmChart } from '../install/helm-chart.js';
import { RELEASE_NAMESPACE } from '../install/helm-template.js';
import { INDEX_APP } from '../install/index-names.js';
import { installObjects, saveChart } from '../install/render.js';
import { withStorage } from '../install/tunables.js';
import { namespaceManifest, type WorkloadOptions } from '../install/workload.js';
import { COLLECTOR_CHART, collectorAccount } from '../search/install/collector-account.js';
import { indexApp } from '../search/install/index-app.js';
import { collectedResources } from '../search/install/resources.js';
import { toYaml } from '../yaml/output.js';
import { readCaFile } from './files.js';
import type { CollectorManifestsFlags, IndexManifestsFlags } from './manifests-index.js';
import { note, print } from './output.js';
import { platformOptions } from './platform-flags.js';
import { version } from './version.js';

/** Prints the install of an index, or writes its chart. */
export async function printIndexInstall(words: string[], flags: IndexManifestsFlags): Promise<void> {
  const { helm, only } = flags;
  if (only === 'registration' && !flags.aggregated)
    throw new InputError('an index has a registration only with --aggregated');
  const options = await workloadOptions(flags);
  const app = indexApp({
    ...flags,
    namespace: options.namespace,
    resources: collectedResources(words, warn),
  });
  if (helm === undefined) await print(toYaml(...installObjects(app, options, only)));
  else await writeChartTo(helm, helmChart(app, options, version));
}

/** Prints a collector's account, or writes its chart. */
export async function printCollectorInstall(
  words: string[],
  { namespace, user: users = [], tokenSecret, helm }: CollectorManifestsFlags,
): Promise<void> {
  const resources = collectedResources(words, warn);
  if (helm === undefined) {
    const own = namespaceManifest({ ...COLLECTOR_CHART, hasPods: false }, { namespace });
    await print(toYaml(own, ...collectorAccount(resources, { namespace, users, tokenSecret })));
    return;
  }
  await writeChartTo(
    helm,
    fixedChart(
      COLLECTOR_CHART,
      collectorAccount(resources, { namespace: RELEASE_NAMESPACE, users, tokenSecret }),
      version,
    ),
  );
}

async function workloadOptions(flags: IndexManifestsFlags): Promise<WorkloadOptions> {
  const { storageSize, storageClass = null, fsGroup, clientCa } = flags;
  const { tunables, monitorLabels } = platformOptions(INDEX_APP, flags, flags.image);
  const storage = { storageSize, storageClass, fsGroup: fsGroup === false ? null : fsGroup };
  return {
    namespace: flags.helm === undefined ? flags.namespace : RELEASE_NAMESPACE,
    tunables: flags.dbSecret === undefined ? withStorage(tunables, storage) : tunables,
    monitorLabels,
    certManager: flags.certManager,
    readers: flags.reader,
    clientCa: clientCa === undefined ? undefined : await readCaFile(clientCa),
  };
}

async function writeChartTo(folder: string, files: Record<string, string>): Promise<void> {
  await saveChart(folder, files);
  note(`wrote a chart to ${folder}`);
}

function warn(message: string): void {
  note(`warning: ${message}`);
}
