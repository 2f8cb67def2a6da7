import { Option, type Command } from 'commander';
import { clientFromFlags, withClusterFlags, type ClusterFlags } from './flags/cluster.js';
import { readSources } from './files.js';
import { repeatable, withExamples } from './flags/common.js';
import { print } from './output.js';

interface InitFlags extends ClusterFlags {
  crds?: string[];
}

/** Adds `kube-usher init`. */
export function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('print a rules file to start from, with examples over the fields of a resource')
    .argument('<resource>', 'as kubectl names it, such as deploy or widgets.example.com, or workloads')
    .addOption(
      new Option('--crds <path>', 'read the CRDs in a file or folder, and ask no cluster; repeatable')
        .argParser(repeatable)
        .conflicts(['kubeconfig', 'context', 'as', 'asUid', 'asGroup']),
    );
  withExamples(
    withClusterFlags(command),
    'kube-usher init workloads > rules.yaml',
    'kube-usher init widgets --crds config/crd > rules.yaml',
  ).action(printStarterRules);
}

async function printStarterRules(resourceArg: string, flags: InitFlags): Promise<void> {
  const { initForWorkloads, initFromCluster, initFromCrds } = await import('../operations/init/init.js');
  // Point at the schema installed with this command: it matches this version, and resolves from any folder.
  const options = { resourceArg, schemaUrl: new URL('../../rules.schema.json', import.meta.url).href };
  await print(
    flags.crds
      ? await initFromCrds(await readSources(flags.crds), options)
      : (initForWorkloads(options) ?? (await initFromCluster(await clientFromFlags(flags), options))),
  );
}
