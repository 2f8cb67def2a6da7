import { isIP } from 'node:net';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../base/errors.js';
import { isValidName } from '../kubernetes/names.js';
import { connect, refuseClusterFlags, withClusterFlags, type ClusterFlags } from './cluster-flags.js';
import { readCaFile } from './files.js';
import {
  allPresets,
  durationOption,
  givenLookups,
  givenRules,
  numberIn,
  objectsOption,
  PRESETS_NOTE,
  repeatable,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags.js';
import { note } from './output.js';

interface ServeFlags extends RulesFlags, ClusterFlags {
  host: string;
  port: number;
  metricsPort: number;
  cluster?: boolean;
  objects?: string[];
  certDir: string;
  certName?: string[];
  certSecret?: { namespace: string; name: string };
  certLifetime: number;
  caLifetime: number;
  clientCa?: string;
  shutdownDelay: number;
  logLevel: string;
}

export function addServe(program: Command): void {
  const command = withRulesFlags(program.command('serve').description('run the webhook'))
    .option('--host <address>', 'the address to listen on, or :: for all of them', '127.0.0.1')
    .option('--port <port>', 'HTTPS port for /mutate and /validate', numberIn(0, 65535), 8443)
    .option('--metrics-port <port>', 'HTTP port for /healthz, /readyz and /metrics', numberIn(0, 65535), 8080)
    .option('--cluster', 'look classes and namespaces up in the cluster')
    .addOption(objectsOption().conflicts('cluster'))
    .addOption(
      durationOption('--shutdown-delay <duration>', 'how long to go on serving after SIGTERM', '5s', [
        '0s',
        '10m',
      ]),
    )
    .addOption(
      new Option('--log-level <level>', 'what to log, on standard output')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .optionsGroup('Certificate options:')
    .option('--cert-dir <folder>', 'holds tls.crt and tls.key; an empty one is filled', 'certs')
    .option(
      '--cert-name <host>',
      'another DNS name or address for a certificate made there; repeatable',
      certificateName,
    )
    .addOption(
      new Option(
        '--cert-secret <namespace/name>',
        'share certificates through this Secret, and keep caBundle current',
      )
        .argParser(secretName)
        .conflicts(['certDir', 'certName']),
    )
    .addOption(
      durationOption('--cert-lifetime <duration>', 'of a serving certificate that we issue', '90d', [
        '10s',
        '3650d',
      ]),
    )
    .addOption(durationOption('--ca-lifetime <duration>', 'of a CA that we issue', '3650d', ['30s', '7300d']))
    .option('--client-ca <file>', 'require a client certificate signed by this CA');
  withExamples(
    withClusterFlags(command),
    'kube-usher serve',
    'kube-usher serve --rules rules.yaml --cluster',
  ).action(run);
}

function secretName(text: string): ServeFlags['certSecret'] {
  const [namespace = '', name = '', ...rest] = text.split('/');
  if (rest.length === 0 && isValidName(namespace, 'label') && isValidName(name, 'subdomain'))
    return { namespace, name };
  throw new InvalidArgumentError('Write it as NAMESPACE/NAME.');
}

function certificateName(text: string, earlier?: string[]): string[] {
  if (isIP(text) || isValidName(text, 'subdomain')) return repeatable(text, earlier);
  throw new InvalidArgumentError('Give a lower-case DNS name or an IP address, with no port.');
}

async function run(flags: ServeFlags): Promise<void> {
  const { host, certSecret } = flags;
  if (host === '') throw new InputError('--host is empty; give an address, or :: for all of them');
  if (flags.caLifetime < 3 * flags.certLifetime)
    throw new InputError('--ca-lifetime must be at least three times --cert-lifetime');
  const given = await givenRules(flags);
  const ruleSet = given ?? allPresets();
  const client = flags.cluster || certSecret ? await connect(flags) : undefined;
  if (!client) refuseClusterFlags(flags);
  const lookups = await givenLookups(ruleSet, flags.objects);
  const clientCa = flags.clientCa === undefined ? undefined : await readCaFile(flags.clientCa);

  // Express, pino and prom-client would slow the start of every other command.
  const { startWebhook } = await import('../webhook/serve.js');
  const stop = new AbortController();
  const { ended } = await startWebhook({
    ...flags,
    ruleSet,
    cluster: flags.cluster ? client : undefined,
    lookups,
    certificates:
      client && certSecret
        ? { client, ...certSecret }
        : { directory: flags.certDir, names: flags.certName ?? [] },
    lifetimes: { leaf: flags.certLifetime, authority: flags.caLifetime },
    clientCa,
    signal: stop.signal,
    shutdownDelayMs: () => (stop.signal.reason === 'SIGINT' ? 0 : flags.shutdownDelay),
  });
  process.on('SIGTERM', () => stop.abort('SIGTERM')).once('SIGINT', () => stop.abort('SIGINT'));
  // Only now, so that a bad start stays one line.
  if (!given) note(PRESETS_NOTE);
  await ended;
}
