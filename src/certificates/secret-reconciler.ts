import { InputError, messageOf } from '../base/errors.js';
import type { ApiClient } from '../cluster/client.js';
import type { Secret } from '../kubernetes/wire.js';
import type { Logger } from '../telemetry/logger.js';
import { getWithServerTime } from './clocks.js';
import { isIssuedByUs, type Lifetimes } from './issue.js';
import { decodeSecretData, whyForeign } from './ownership.js';
import { uniqueCertificates, isValidAt, toPemBundle, type KeyPair } from './pem.js';
import type { CaPublisher, PublishedCas } from './publisher.js';
import {
  isLeafTrusted,
  isFromTheFuture,
  issueCertificateSet,
  nextRotationStep,
  rotationTimingOf,
  readCertificateSet,
  toSecretFiles,
  trustedCasOf,
  type CertificateSet,
} from './rotation.js';

/** The Secret that stores a server's certificates, the names they must cover, and where their CAs are published. */
export interface SecretSource {
  client: ApiClient;
  namespace: string;
  name: string;
  /** The DNS names of the leaf. */
  names: readonly string[];
  publisher: CaPublisher;
}

/** Options for `SecretReconciler`. `onPair` is called with each new key pair to serve. */
export interface SecretReconcilerOptions extends SecretSource {
  lifetimes: Lifetimes;
  logger: Logger;
  /** `now` is the API server's time. */
  onPair: (pair: KeyPair, now: number) => void;
}

/** Thrown when the Secret belongs to someone else. It is not overwritten, and nothing in it is served or published. */
export class ForeignSecretError extends InputError {
  override name = 'ForeignSecretError';
}

/**
 * Rotates the certificates in the shared Secret, publishes their CAs, and chooses the key pair that this replica
 * serves. Every replica runs one.
 */
export class SecretReconciler {
  readonly #path: string;
  #servedPair?: KeyPair;
  /** The newest CA's fingerprint, and when (by `performance.now()`) this replica first saw it fully published. */
  #publishedCa?: { ca: string; since: number };
  /** When this replica last replaced certificates that were not valid yet. */
  #correctedAt = -Infinity;

  constructor(private readonly options: SecretReconcilerOptions) {
    this.#path = `/api/v1/namespaces/${options.namespace}/secrets/${options.name}`;
  }

  get isServing(): boolean {
    return this.#servedPair !== undefined;
  }

  /** Takes the next rotation step if one is due, publishes the CAs, and switches to a new leaf once that is safe. */
  async reconcile(): Promise<void> {
    const { client, publisher, logger } = this.options;
    // Read the published CAs before the Secret, so that the conditional write can never restore an older bundle.
    const publishedCas = await publisher.read().catch((error: unknown) => {
      logger.error({ problem: messageOf(error) }, `cannot read ${publisher.description}`);
      return undefined;
    });
    const { secret, now } = await getWithServerTime(client, this.#path);
    const certs = await this.#rotate(secret, now, publishedCas);
    if (!certs) return;
    try {
      if (publishedCas) await this.#publishCas(certs, publishedCas);
    } finally {
      if (this.#shouldServe(certs, now)) this.options.onPair((this.#servedPair = certs.leaf), now);
    }
  }

  /**
   * Writes the next rotation step to the Secret if one is due, and returns the certificates that it then holds. Returns
   * `undefined` if they are not valid yet and it is too soon to replace them again.
   */
  async #rotate(
    secret: Secret,
    now: number,
    publishedCas?: PublishedCas,
  ): Promise<CertificateSet | undefined> {
    const current = this.#readSecret(secret);
    // Running replicas still serve leaves of the CAs that are published now.
    const casInUse = publishedCas?.cas.filter(isIssuedByUs) ?? [];
    if (!current) {
      const certs = await issueCertificateSet(this.options, casInUse, now);
      await this.#writeSecret(secret, certs, 'issued a new CA and certificate');
      return certs;
    }
    const isCorrection = isFromTheFuture(current, now);
    // A writer with a different clock will undo the correction, so limit corrections to avoid a write loop.
    if (
      isCorrection &&
      performance.now() - this.#correctedAt < rotationTimingOf(this.options.lifetimes).checkIntervalMs
    )
      return undefined;
    if (!isValidAt(current.ca.certificate, now))
      current.previousCas = uniqueCertificates([...current.previousCas, ...casInUse]);
    const next = await nextRotationStep(current, this.options, this.#isCaPropagated(current), now);
    if (!next) return current;
    await this.#writeSecret(secret, next.certs, next.step);
    if (isCorrection) {
      this.#correctedAt = performance.now();
      this.options.logger.warn(
        'the Secret held a certificate that is not valid yet; check the clocks of the nodes',
      );
    }
    return next.certs;
  }

  async #writeSecret(secret: Secret, certs: CertificateSet, step: string): Promise<void> {
    const encoded = Object.entries(toSecretFiles(certs)).map(
      ([key, text]) => [key, Buffer.from(text).toString('base64')] as const,
    );
    const value = { ...secret.data, ...Object.fromEntries(encoded) };
    await this.options.client.patch(this.#path, secret, [{ op: 'add', path: '/data', value }]);
    this.options.logger.info(step);
  }

  /** Parses the Secret. Returns `undefined` if it is empty, or is ours but damaged. Throws if it is someone else's. */
  #readSecret(secret: Secret): CertificateSet | undefined {
    const { namespace, name, logger } = this.options;
    const reason = whyForeign(secret);
    if (reason !== undefined) {
      throw new ForeignSecretError(
        `will not overwrite the Secret ${namespace}/${name}: ${reason}; give --cert-secret an empty Secret, or mount this one and use --cert-dir`,
      );
    }
    const files = decodeSecretData(secret);
    if (Object.keys(files).length === 0) return undefined;
    try {
      return readCertificateSet(files);
    } catch (error) {
      logger.error({ problem: messageOf(error) }, 'the certificate Secret is damaged, and will be replaced');
      return undefined;
    }
  }

  async #publishCas(certs: CertificateSet, publishedCas: PublishedCas): Promise<void> {
    const configurations = await publishedCas.replace(toPemBundle(trustedCasOf(certs)));
    if (configurations.length > 0) this.options.logger.info({ configurations }, 'wrote caBundle');
    const ca = certs.ca.certificate.fingerprint256;
    if (this.#publishedCa?.ca !== ca) this.#publishedCa = { ca, since: performance.now() };
  }

  /** Checks whether the newest CA has been published long enough for every API server to trust it. */
  #isCaPropagated({ ca }: CertificateSet): boolean {
    if (this.#publishedCa?.ca !== ca.certificate.fingerprint256) return false;
    return (
      performance.now() - this.#publishedCa.since >= rotationTimingOf(this.options.lifetimes).propagationMs
    );
  }

  /**
   * Checks whether this replica should switch to the set's leaf. While the leaf being served is still trusted, a leaf
   * from a different CA waits until the API servers have had time to trust that CA.
   */
  #shouldServe(certs: CertificateSet, now: number): boolean {
    const served = this.#servedPair?.certificate;
    const { certificate } = certs.leaf;
    if (served?.fingerprint256 === certificate.fingerprint256) return false;
    if (!served || !isLeafTrusted(served, certs, now)) return true;
    return (
      isLeafTrusted(certificate, certs, now) &&
      (served.issuer === certificate.issuer || this.#isCaPropagated(certs))
    );
  }
}
