import { InputError, messageOf } from '../base/errors.js';
import type { JsonMap } from '../base/json.js';
import { mapAt } from '../base/paths.js';
import type { ApiClient } from '../cluster/client.js';
import type { Logger } from '../telemetry/logger.js';
import { getWithTime } from './clocks.js';
import { isOurs, type Lifetimes } from './issue.js';
import { filesOf, whyForeign } from './ownership.js';
import { distinct, isValidAt, toBundle, type KeyPair } from './pem.js';
import type { CaPublisher, Publication } from './publisher.js';
import {
  isAccepted,
  isFromTheFuture,
  newMaterial,
  nextMaterial,
  paceOf,
  readMaterial,
  toFiles,
  trustedBy,
  type Material,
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
export interface KeeperOptions extends SecretSource {
  lifetimes: Lifetimes;
  logger: Logger;
  /** `now` is the API server's time. */
  onPair: (pair: KeyPair, now: number) => void;
}

/** The Secret is someone else's. Nothing of it was written, served or published. */
export class ForeignSecret extends InputError {
  override name = 'ForeignSecret';
}

/** One replica's part in keeping the Secret, the published CAs and its served pair in step. */
export class SecretKeeper {
  readonly #path: string;
  #served?: KeyPair;
  /** Since when this replica has seen a CA published everywhere. */
  #published?: { authority: string; since: number };
  /** When this replica last replaced certificates that were not valid yet. */
  #correctedAt = -Infinity;

  constructor(private readonly options: KeeperOptions) {
    this.#path = `/api/v1/namespaces/${options.namespace}/secrets/${options.name}`;
  }

  get isServing(): boolean {
    return this.#served !== undefined;
  }

  /** Takes the next step, if one is due. */
  async reconcile(): Promise<void> {
    const { client, publisher, logger } = this.options;
    // Read before the Secret: a conditional write of it can then never bring back an older bundle.
    const publication = await publisher.read().catch((error: unknown) => {
      logger.error({ problem: messageOf(error) }, `cannot read ${publisher.description}`);
      return undefined;
    });
    const { object: secret, now } = await getWithTime(client, this.#path);
    const material = await this.#advance(secret, now, publication);
    if (!material) return;
    try {
      if (publication) await this.#publish(material, publication);
    } finally {
      if (this.#shouldServe(material, now)) this.options.onPair((this.#served = material.leaf), now);
    }
  }

  /** What the Secret holds after this step. Nothing, if that is not fit to use. */
  async #advance(secret: JsonMap, now: number, publication?: Publication): Promise<Material | undefined> {
    const held = this.#read(secret);
    // Running replicas still serve leaves of the CAs that are published now.
    const inUse = publication?.authorities.filter(isOurs) ?? [];
    if (!held) {
      const material = await newMaterial(this.options, inUse, now);
      await this.#store(secret, material, 'issued a new CA and certificate');
      return material;
    }
    const isCorrection = isFromTheFuture(held, now);
    // A writer that goes by another clock will undo the correction, and must not draw us into a race.
    if (isCorrection && performance.now() - this.#correctedAt < paceOf(this.options.lifetimes).checkMs)
      return undefined;
    if (!isValidAt(held.authority.certificate, now)) held.retiring = distinct([...held.retiring, ...inUse]);
    const next = await nextMaterial(held, this.options, this.#isSettled(held), now);
    if (!next) return held;
    await this.#store(secret, next.material, next.step);
    if (isCorrection) {
      this.#correctedAt = performance.now();
      this.options.logger.warn(
        'the Secret held a certificate that is not valid yet; check the clocks of the nodes',
      );
    }
    return next.material;
  }

  async #store(secret: JsonMap, material: Material, step: string): Promise<void> {
    const encoded = Object.entries(toFiles(material)).map(
      ([key, text]) => [key, Buffer.from(text).toString('base64')] as const,
    );
    const value = { ...mapAt(secret, ['data']), ...Object.fromEntries(encoded) };
    await this.options.client.patch(this.#path, secret, [{ op: 'add', path: '/data', value }]);
    this.options.logger.info(step);
  }

  /** Nothing for a Secret that is empty, or ours and damaged. */
  #read(secret: JsonMap): Material | undefined {
    const { namespace, name, logger } = this.options;
    const evidence = whyForeign(secret);
    if (evidence !== undefined) {
      throw new ForeignSecret(
        `will not overwrite the Secret ${namespace}/${name}: ${evidence}; give --cert-secret an empty Secret, or mount this one and use --cert-dir`,
      );
    }
    const files = filesOf(secret);
    if (Object.keys(files).length === 0) return undefined;
    try {
      return readMaterial(files);
    } catch (error) {
      logger.error({ problem: messageOf(error) }, 'the certificate Secret is damaged, and will be replaced');
      return undefined;
    }
  }

  async #publish(material: Material, publication: Publication): Promise<void> {
    const configurations = await publication.replace(toBundle(trustedBy(material)));
    if (configurations.length > 0) this.options.logger.info({ configurations }, 'wrote caBundle');
    const authority = material.authority.certificate.fingerprint256;
    if (this.#published?.authority !== authority) this.#published = { authority, since: performance.now() };
  }

  #isSettled({ authority }: Material): boolean {
    if (this.#published?.authority !== authority.certificate.fingerprint256) return false;
    return performance.now() - this.#published.since >= paceOf(this.options.lifetimes).settleMs;
  }

  /** A leaf of another CA waits until the API servers trust it, for as long as the present one works. */
  #shouldServe(material: Material, now: number): boolean {
    const served = this.#served?.certificate;
    const { certificate } = material.leaf;
    if (served?.fingerprint256 === certificate.fingerprint256) return false;
    if (!served || !isAccepted(served, material, now)) return true;
    return (
      isAccepted(certificate, material, now) &&
      (served.issuer === certificate.issuer || this.#isSettled(material))
    );
  }
}
