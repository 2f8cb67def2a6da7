import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../kubernetes/input-error.js';
import { writeWhole } from '../kubernetes/write-whole.js';
import type { Logger } from '../telemetry/logger.js';
import { isDue, isOurs, issueAuthority, issueLeaf, type Lifetimes } from './issue.js';
import {
  coversNames,
  expiryOf,
  ifReadable,
  isExpired,
  isSignedBy,
  readCertificates,
  readKeyPair,
  type KeyPair,
} from './pem.js';

export interface DirectoryOptions {
  directory: string;
  /** The names that a certificate of our own must have. */
  names: readonly string[];
  lifetimes: Lifetimes;
  logger: Logger;
  signal: AbortSignal;
  onPair: (pair: KeyPair) => void;
}

type Files = Record<string, string | undefined>;

/** Polled, because a mounted Secret changes by a swap of symbolic links that file watchers miss. */
const POLL_MS = 2000;

/** Serves the pair in a directory and follows its changes. Only files that we made are ever replaced. */
export async function followDirectory(options: DirectoryOptions): Promise<void> {
  const { directory, logger, signal, onPair } = options;
  let served: string | undefined;

  async function refresh(): Promise<void> {
    const files = await readFiles(directory);
    const isFirstStart = served === undefined && Object.values(files).every((text) => text === undefined);
    if (isFirstStart || areOurs(files)) await renew(files, options, served === undefined);
    if (served !== undefined && files['tls.crt'] === served) return;
    const pair = readKeyPair(files, 'tls');
    onPair(pair);
    served = pair.pem;
  }

  async function poll(): Promise<void> {
    let lastProblem = '';
    while (await sleep(POLL_MS, true, { signal }).catch(() => false)) {
      const problem = await refresh().then(() => '', messageOf);
      if (problem !== '' && problem !== lastProblem)
        logger.error({ directory, problem }, 'cannot load the certificate; the last good one serves');
      lastProblem = problem;
    }
  }

  try {
    await refresh();
  } catch (error) {
    throw new InputError(`cannot use the certificates in ${directory}: ${messageOf(error)}`);
  }
  void poll();
}

async function readFiles(directory: string): Promise<Files> {
  const files: Files = {};
  for (const name of ['ca.crt', 'ca.key', 'tls.crt', 'tls.key']) {
    files[name] = await readFile(join(directory, name), 'utf8').catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    });
  }
  return files;
}

function areOurs(files: Files): boolean {
  const madeByUs = (name: string): boolean =>
    ifReadable(() => isOurs(readCertificates(files[name] ?? '', name)[0])) ?? false;
  return (
    files['ca.key'] !== undefined &&
    madeByUs('ca.crt') &&
    (files['tls.crt'] === undefined || madeByUs('tls.crt'))
  );
}

async function renew(
  files: Files,
  { directory, names, lifetimes, logger }: DirectoryOptions,
  atStart: boolean,
): Promise<void> {
  const issued: Record<string, string> = {};
  function keep(stem: string, pair: KeyPair): KeyPair {
    Object.assign(issued, { [`${stem}.key`]: pair.key, [`${stem}.crt`]: pair.pem });
    return pair;
  }

  // Nothing here can update a caBundle, so the CA is kept for as long as it works.
  let authority = ifReadable(() => readKeyPair(files, 'ca'));
  if (!authority || isExpired(authority.certificate)) {
    if (files['ca.crt'] !== undefined)
      logger.warn({ directory }, 'replacing the CA; register the webhook again with the new ca.crt');
    authority = keep('ca', await issueAuthority(lifetimes));
  }
  const leaf = ifReadable(() => readKeyPair(files, 'tls'))?.certificate;
  const isGood =
    leaf &&
    isSignedBy(leaf, authority.certificate) &&
    (!isDue(leaf) || expiryOf(leaf) === expiryOf(authority.certificate)) &&
    // Only at start, or two servers with different names would take turns to replace it.
    (!atStart || coversNames(leaf, names));
  if (!isGood) keep('tls', await issueLeaf(authority, names, lifetimes));
  await writeWhole(
    Object.entries(issued).map(([name, text]) => ({
      path: join(directory, name),
      text,
      mode: name.endsWith('.key') ? 0o600 : 0o644,
    })),
  );
  Object.assign(files, issued);
}
