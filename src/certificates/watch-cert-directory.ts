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

/** Options for `watchCertDirectory`. `onPair` is called with each new key pair to serve. */
export interface CertDirectoryOptions {
  directory: string;
  /** The DNS names and IP addresses that a certificate issued by kube-usher must cover. */
  names: readonly string[];
  lifetimes: Lifetimes;
  logger: Logger;
  signal: AbortSignal;
  onPair: (pair: KeyPair, now: number) => void;
}

type Files = Record<string, string | undefined>;

/** The directory is polled, because a mounted Secret is updated by a symlink swap that file watchers miss. */
const POLL_INTERVAL_MS = 2000;

/**
 * Loads the serving key pair from a directory and polls it for changes. Issues a CA and a certificate if there are none
 * at start, and renews them later. Files that kube-usher did not issue are never replaced.
 */
export async function watchCertDirectory(options: CertDirectoryOptions): Promise<void> {
  const { directory, logger, signal, onPair } = options;
  let servedPem: string | undefined;
  /** How far the file system's clock was ahead of this process's clock when it was last read. */
  let clockOffsetMs = 0;

  async function refresh(): Promise<void> {
    const files = await readCertFiles(directory);
    const isFirstStart = servedPem === undefined && Object.values(files).every((text) => text === undefined);
    // Reading the file system's clock creates a file, so do it only at start or if either clock says renewal is due.
    const mayBeDue =
      servedPem === undefined || [0, clockOffsetMs].some((ms) => !isCurrent(files, Date.now() + ms));
    if (isFirstStart || (areIssuedByUs(files) && mayBeDue)) {
      if (isFirstStart) await mkdir(directory, { recursive: true });
      const now = readFileSystemTime(directory);
      clockOffsetMs = now - Date.now();
      // Check the names only at start. Otherwise two servers with different names would keep replacing the leaf.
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

/**
 * Checks whether the files hold a valid CA and a valid leaf that it signed, and the leaf covers `names` and needs no
 * renewal. A leaf that expires together with its CA is not renewed, since a new one would last no longer.
 */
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

/** Writes a new leaf, and a CA too if there is no valid one. Returns the files written. */
async function renew(
  files: Files,
  { directory, names, lifetimes, logger }: CertDirectoryOptions,
  now: number,
): Promise<Files> {
  // This code cannot update a caBundle, so the CA is kept while it is valid. An invalid CA is renewed with the same
  // key: if a wrong clock made it look invalid, the registered CA works again once the clock is corrected.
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
