import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { catchInputError, InputError, messageOf } from '../base/errors.js';
import { sleepUnlessAborted } from '../base/repeat.js';
import { writeFilesAtomically } from '../base/write-files-atomically.js';
import type { Logger } from '../telemetry/logger.js';
import { readFileSystemTime } from './clocks.js';
import { isDueForRenewal, isIssuedByUs, issueCa, issueLeaf, renewCa, type Lifetimes } from './issue.js';
import {
  coversNames,
  expiryOf,
  isSignedBy,
  isValidAt,
  readCertificates,
  readKeyPair,
  type KeyPair,
} from './pem.js';

/** A folder of certificates, what ours must be like, and who is given each pair to serve. */
export interface CertDirectoryOptions {
  directory: string;
  /** The names that a certificate of our own must have. */
  names: readonly string[];
  lifetimes: Lifetimes;
  logger: Logger;
  signal: AbortSignal;
  onPair: (pair: KeyPair, now: number) => void;
}

type Files = Record<string, string | undefined>;

/** Polled, because a mounted Secret changes by a swap of symbolic links that file watchers miss. */
const POLL_INTERVAL_MS = 2000;

/** Serves the pair in a directory and follows its changes. Only files that we made are ever replaced. */
export async function watchCertDirectory(options: CertDirectoryOptions): Promise<void> {
  const { directory, logger, signal, onPair } = options;
  let servedPem: string | undefined;
  /** How far the folder's clock was ahead of ours, when it was last asked. */
  let clockOffsetMs = 0;

  async function refresh(): Promise<void> {
    const files = await readCertFiles(directory);
    const isFirstStart = servedPem === undefined && Object.values(files).every((text) => text === undefined);
    // Asking the folder for the time makes a file, so it is done only when either clock sees work.
    const mayBeDue =
      servedPem === undefined || [0, clockOffsetMs].some((ms) => !isCurrent(files, Date.now() + ms));
    if (isFirstStart || (areIssuedByUs(files) && mayBeDue)) {
      if (isFirstStart) await mkdir(directory, { recursive: true });
      const now = readFileSystemTime(directory);
      clockOffsetMs = now - Date.now();
      // Names count only at start, or two servers with different ones would take turns to replace the leaf.
      if (!isCurrent(files, now, servedPem === undefined ? options.names : []))
        Object.assign(files, await renew(files, options, now));
    }
    if (servedPem !== undefined && files['tls.crt'] === servedPem) return;
    const pair = readKeyPair(files, 'tls');
    onPair(pair, Date.now() + clockOffsetMs);
    servedPem = pair.pem;
  }

  async function poll(): Promise<void> {
    let lastProblem = '';
    while (await sleepUnlessAborted(POLL_INTERVAL_MS, signal)) {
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

async function readCertFiles(directory: string): Promise<Files> {
  const files: Files = {};
  for (const name of ['ca.crt', 'ca.key', 'tls.crt', 'tls.key']) {
    files[name] = await readFile(join(directory, name), 'utf8').catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    });
  }
  return files;
}

function areIssuedByUs(files: Files): boolean {
  const madeByUs = (name: string): boolean =>
    catchInputError(() => isIssuedByUs(readCertificates(files[name] ?? '', name)[0])) ?? false;
  return (
    files['ca.key'] !== undefined &&
    madeByUs('ca.crt') &&
    (files['tls.crt'] === undefined || madeByUs('tls.crt'))
  );
}

function isCurrent(files: Files, now: number, names: readonly string[] = []): boolean {
  const ca = catchInputError(() => readKeyPair(files, 'ca'))?.certificate;
  const leaf = catchInputError(() => readKeyPair(files, 'tls'))?.certificate;
  if (!ca || !leaf) return false;
  return (
    isValidAt(ca, now) &&
    isValidAt(leaf, now) &&
    isSignedBy(leaf, ca) &&
    (!isDueForRenewal(leaf, now) || expiryOf(leaf) === expiryOf(ca)) &&
    coversNames(leaf, names)
  );
}

/** Writes a new leaf, and the CA if it must. Returns the files written. */
async function renew(
  files: Files,
  { directory, names, lifetimes, logger }: CertDirectoryOptions,
  now: number,
): Promise<Files> {
  // Nothing here can update a caBundle, so the CA is kept for as long as it works. Its key is kept even
  // longer: if a wrong clock is what ended it, the registered CA works again once the clock is right.
  const existingCa = catchInputError(() => readKeyPair(files, 'ca'));
  let ca = existingCa ?? (await issueCa(lifetimes, now));
  if (!isValidAt(ca.certificate, now)) ca = await renewCa(ca, lifetimes, now);
  const leaf = await issueLeaf(ca, names, lifetimes, now);
  const issued = {
    ...(ca !== existingCa && { 'ca.key': ca.key, 'ca.crt': ca.pem }),
    'tls.key': leaf.key,
    'tls.crt': leaf.pem,
  };
  await writeFilesAtomically(
    Object.entries(issued).map(([name, text]) => ({
      path: join(directory, name),
      text,
      mode: name.endsWith('.key') ? 0o600 : 0o644,
    })),
  );
  if (ca !== existingCa && files['ca.crt'] !== undefined)
    logger.warn({ directory }, 'replaced the CA; register the webhook again with the new ca.crt');
  return issued;
}
