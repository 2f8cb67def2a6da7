import { join } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { helmChart } from '../install/helm-chart.js';
import { registration, registrationWarnings } from '../webhook/registration/registration.js';
import { fitsClientSideApply } from '../install/size-limits.js';
import { namespaceManifest, workload } from '../install/workload.js';
import { InputError } from '../base/errors.js';
import { APP_NAME } from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';
import { nameOf, typeOf } from '../kubernetes/objects.js';
import { writeWhole } from '../base/write-whole.js';
import { toYaml } from '../yaml/output.js';
import { readCaFile } from './files.js';
import { namespaceName, rulesOrPresets, withExamples, withRulesFlags, type RulesFlags } from './flags.js';
import { note, print } from './output.js';
import { platformOptions, withPlatformFlags, type PlatformFlags } from './platform-flags.js';
import { version } from './version.js';

interface ManifestsFlags extends RulesFlags, PlatformFlags {
  namespace: string;
  image: string;
  only?: 'workload' | 'registration';
  certManager?: boolean;
  clientCa?: string;
  helm?: string;
  url?: string;
  caFile?: string;
}

export function addManifests(program: Command): void {
  const command = withRulesFlags(
    program.command('manifests').description('print the install that the rules call for'),
  )
    .option(
      '-n, --namespace <name>',
      "a namespace of kube-usher's own; no rule applies there",
      ownNamespace,
      APP_NAME,
    )
    .option('--image <image>', 'the image, built from the Dockerfile', imageName, `${APP_NAME}:${version}`)
    .addOption(
      new Option('--only <part>', 'one half, for changes in order').choices(['workload', 'registration']),
    )
    .option('--cert-manager', 'have cert-manager issue the certificate')
    .option('--client-ca <file>', "require the API server's client certificate, signed by this CA")
    .addOption(
      new Option('--helm <folder>', 'write a Helm chart there instead').conflicts([
        'only',
        'url',
        'namespace',
      ]),
    )
    .addOption(
      new Option('--url <url>', 'only register a server outside the cluster')
        .argParser(webhookUrl)
        .conflicts(['image', 'certManager', 'clientCa']),
    )
    .option('--ca-file <file>', "with --url: the CA of that server's certificate");
  withExamples(
    withPlatformFlags(command),
    'kube-usher manifests --rules rules.yaml --image IMAGE | kubectl apply -f -',
    'kube-usher manifests --url https://127.0.0.1:8443 --ca-file certs/ca.crt | kubectl apply -f -',
    'kube-usher manifests --rules rules.yaml --image IMAGE --helm chart',
  ).action(run);
}

function ownNamespace(text: string): string {
  if (text !== 'default' && !['kube-system', 'kube-public', 'kube-node-lease'].includes(text))
    return namespaceName(text);
  throw new InvalidArgumentError(
    'The install restricts the pods of its namespace, and uninstalling deletes it. Choose a new one.',
  );
}

function imageName(text: string): string {
  if (/^\S+$/.test(text)) return text;
  throw new InvalidArgumentError('Give an image, such as example.com/kube-usher:1.0.');
}

function webhookUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && url.href === url.origin + url.pathname)
    return url.href.replace(/\/$/, '');
  throw new InvalidArgumentError('Kubernetes needs an https URL with no user, query or fragment.');
}

async function run(flags: ManifestsFlags): Promise<void> {
  const { namespace, only, url, caFile, certManager } = flags;
  if ((url === undefined) !== (caFile === undefined)) throw new InputError('--url and --ca-file go together');
  if (url !== undefined && only === 'workload') throw new InputError('a server at --url has no workload');
  const ruleSet = await rulesOrPresets({ ...flags, installNamespace: namespace });
  if (only !== 'workload') for (const warning of registrationWarnings(ruleSet)) note(`warning: ${warning}`);
  if (url !== undefined && caFile !== undefined) {
    return printObjects(
      registration(ruleSet, { namespace, external: { url, caBundle: await readCaFile(caFile) } }),
    );
  }

  const clientCa = flags.clientCa === undefined ? undefined : await readCaFile(flags.clientCa);
  const options = { namespace, certManager, clientCa, ...platformOptions(flags, flags.image) };
  if (flags.helm !== undefined) return writeChart(flags.helm, helmChart(ruleSet, options, version));
  return printObjects([
    ...(only === 'registration' ? [] : [namespaceManifest(options), ...workload(ruleSet, options)]),
    ...(only === 'workload' ? [] : registration(ruleSet, options)),
  ]);
}

async function printObjects(objects: JsonMap[]): Promise<void> {
  await print(toYaml(...objects));
  const tooLarge = objects
    .filter((object) => !fitsClientSideApply(object))
    .map((object) => `${typeOf(object).kind} ${nameOf(object)}`);
  if (tooLarge.length > 0)
    note(
      `warning: too large for a plain "kubectl apply": ${tooLarge.join(', ')}; use "kubectl apply --server-side"`,
    );
}

async function writeChart(folder: string, files: Record<string, string>): Promise<void> {
  await writeWhole(Object.entries(files).map(([name, text]) => ({ path: join(folder, name), text })));
  note(`wrote a chart to ${folder}`);
}
