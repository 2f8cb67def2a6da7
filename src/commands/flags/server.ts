import { isIP } from 'node:net';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../../base/errors.js';
import type { ApiClient } from '../../cluster/client.js';
import { isValidName } from '../../kubernetes/names.js';
import type { CertificateLocation, ServerOptions } from '../../server/serve.js';
import { readCaFile } from '../files.js';
import { durationOption, numberParser, repeatable } from './common.js';

/** The flags that `serve` and `index --serve` share. */
export interface ServerFlags {
  host: string;
  port: number;
  metricsPort: number;
  certDir: string;
  certName?: string[];
  certSecret?: { namespace: string; name: string };
  certLifetime: number;
  caLifetime: number;
  clientCa?: string;
  shutdownDelay: number;
  logLevel: string;
}

/** Creates the flags for a server's address, ports, shutdown delay and log level. */
export function listenOptions(routes: string, port: number, metricsPort: number): Option[] {
  const portOption = (flags: string, description: string, fallback: number): Option =>
    new Option(flags, description).argParser(numberParser(0, 65535)).default(fallback);
  return [
    new Option('--host <address>', 'the address to listen on, or :: for all of them').default('127.0.0.1'),
    portOption('--port <port>', `HTTPS port for ${routes}`, port),
    portOption('--metrics-port <port>', 'HTTP port for /healthz, /readyz and /metrics', metricsPort),
    durationOption('--shutdown-delay <duration>', 'how long to go on serving after SIGTERM', '5s', [
      '0s',
      '10m',
    ]),
    new Option('--log-level <level>', 'what to log, on standard output')
      .choices(['debug', 'info', 'warn', 'error', 'silent'])
      .default('info'),
  ];
}

/** Creates the flags for a server's certificates. `secretHelp` is the help text of `--cert-secret`. */
export function certificateOptions(secretHelp: string): Option[] {
  return [
    new Option('--cert-dir <folder>', 'holds tls.crt and tls.key; an empty one is filled').default('certs'),
    new Option(
      '--cert-name <host>',
      'another DNS name or address for a certificate made there; repeatable',
    ).argParser(parseCertificateName),
    new Option('--cert-secret <namespace/name>', secretHelp)
      .argParser(parseSecretName)
      .conflicts(['certDir', 'certName']),
    durationOption('--cert-lifetime <duration>', 'of a serving certificate that we issue', '90d', [
      '10s',
      '3650d',
    ]),
    durationOption('--ca-lifetime <duration>', 'of a CA that we issue', '3650d', ['30s', '7300d']),
    new Option('--client-ca <file>', 'require a client certificate signed by this CA'),
  ];
}

/** Adds several flags to a command. */
export function withOptions(command: Command, options: Option[]): Command {
  for (const option of options) command.addOption(option);
  return command;
}

function parseSecretName(text: string): ServerFlags['certSecret'] {
  const [namespace = '', name = '', ...rest] = text.split('/');
  if (rest.length === 0 && isValidName(namespace, 'label') && isValidName(name, 'subdomain'))
    return { namespace, name };
  throw new InvalidArgumentError('Write it as NAMESPACE/NAME.');
}

function parseCertificateName(text: string, earlier?: string[]): string[] {
  if (isIP(text) || isValidName(text, 'subdomain')) return repeatable(text, earlier);
  throw new InvalidArgumentError('Give a lower-case DNS name or an IP address, with no port.');
}

/** Throws if `--host` is empty, or if the CA's lifetime is too short for the serving certificate's. */
export function refuseBadServerFlags({ host, caLifetime, certLifetime }: ServerFlags): void {
  if (host === '') throw new InputError('--host is empty; give an address, or :: for all of them');
  if (caLifetime < 3 * certLifetime)
    throw new InputError('--ca-lifetime must be at least three times --cert-lifetime');
}

/**
 * Converts the flags to server options. `client` is needed for `--cert-secret`. Once `stopOnSignals` is called, SIGTERM
 * stops the server after the shutdown delay, and SIGINT stops it with no delay.
 */
export async function serverOptionsFromFlags(
  flags: ServerFlags,
  client?: ApiClient,
): Promise<
  Omit<ServerOptions, 'certificates'> & { certificates: CertificateLocation; stopOnSignals: () => void }
> {
  const { host, port, metricsPort, logLevel, certSecret } = flags;
  const stop = new AbortController();
  return {
    host,
    port,
    metricsPort,
    logLevel,
    certificates:
      client && certSecret
        ? { client, ...certSecret }
        : { directory: flags.certDir, names: flags.certName ?? [] },
    lifetimes: { leaf: flags.certLifetime, ca: flags.caLifetime },
    clientCa: flags.clientCa === undefined ? undefined : await readCaFile(flags.clientCa),
    signal: stop.signal,
    shutdownDelayMs: () => (stop.signal.reason === 'SIGINT' ? 0 : flags.shutdownDelay),
    stopOnSignals: () =>
      void process.on('SIGTERM', () => stop.abort('SIGTERM')).once('SIGINT', () => stop.abort('SIGINT')),
  };
}
