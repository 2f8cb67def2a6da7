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

/** A Secret to keep certificates in, what they are for, and who tells callers of their CA. */
export interface SecretSource {
  client: ApiClient;
  namespace: string;
  name: string;
  /** The DNS names of the leaf. */
  names: readonly string[];
  publisher: CaPublisher;
}

/** A source, how long its certificates live, and who is given each pair to serve. */
export interface SecretReconcilerOptions extends SecretSource {
  lifetimes: Lifetimes;
  logger: Logger;
  /** `now` is the API server's time. */
  onPair: (pair: KeyPair, now: number) => void;
}

/** The Secret is someone else's. Nothing of it was written, served or published. */
export class ForeignSecretError extends InputError {
  override name = 'ForeignSecretError';
}

/** One replica's part in keeping the Secret, the published CAs and its served pair in step. */
export class SecretReconciler {
  readonly #path: string;
  #servedPair?: KeyPair;
  /** Since when this replica has seen a CA published everywhere. */
  #publishedCa?: { ca: string; since: number };
  /** When this replica last replaced certificates that were not valid yet. */
  #correctedAt = -Infinity;

  constructor(private readonly options: SecretReconcilerOptions) {
    this.#path = `/api/v1/namespaces/${options.namespace}/secrets/${options.name}`;
  }

  get isServing(): boolean {
    return this.#servedPair !== undefined;
  }

  /** Takes the next step, if one is due. */
  async reconcile(): Promise<void> {
    const { client, publisher, logger } = this.options;
    // Read before the Secret: a conditional write of it can then never bring back an older bundle.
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

  /** What the Secret holds after this step. Nothing, if that is not fit to use. */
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
    // A writer that goes by another clock will undo the correction, and must not draw us into a race.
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

  /** Nothing for a Secret that is empty, or ours and damaged. */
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

  #isCaPropagated({ ca }: CertificateSet): boolean {
    if (this.#publishedCa?.ca !== ca.certificate.fingerprint256) return false;
    return (
      performance.now() - this.#publishedCa.since >= rotationTimingOf(this.options.lifetimes).propagationMs
    );
  }

  /** A leaf of another CA waits until the API servers trust it, for as long as the present one works. */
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
