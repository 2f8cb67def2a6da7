import { hasCode } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { listAndWatch } from '../cluster/list-and-watch.js';
import { sharedTask } from '../cluster/shared-task.js';
import { messageOf } from '../kubernetes/input-error.js';
import {
  configurationsPath,
  PHASES,
  serviceDnsNames,
  WEBHOOK_CONFIGURATIONS,
} from '../kubernetes/install-names.js';
import { isMap, type JsonMap } from '../kubernetes/json.js';
import { stringAt } from '../kubernetes/paths.js';
import type { Logger } from '../telemetry/logger.js';
import { publishBundle, publishedAuthorities, readRegistration, type Registration } from './ca-bundle.js';
import { isOurs, type Lifetimes } from './issue.js';
import { isExpired, isSignedBy, toBundle, type KeyPair } from './pem.js';
import {
  newMaterial,
  nextMaterial,
  paceOf,
  readMaterial,
  toFiles,
  trustedBy,
  type Material,
  type Policy,
} from './rotation.js';

export interface SharedSecretOptions {
  client: ApiClient;
  namespace: string;
  name: string;
  lifetimes: Lifetimes;
  logger: Logger;
  signal: AbortSignal;
  onPair: (pair: KeyPair) => void;
}

const ROUND_GAP_MS = 50;

/** Keeps the Secret, the caBundles and the served pair in step. There is no leader: every write is conditional. */
export function followSharedSecret(options: SharedSecretOptions): void {
  const { client, namespace, name, lifetimes, logger, signal } = options;
  const keeper = new SecretKeeper(options);
  const round = sharedTask(async () => {
    try {
      if (!signal.aborted) await keeper.reconcile();
    } catch (error) {
      // A conflict means that another replica did the work first.
      if (hasCode(error, 409)) {
        wake();
        return;
      }
      const advice = hasCode(error, 404) ? '; apply the install again to restore it' : '';
      logger.error(
        { secret: `${namespace}/${name}`, problem: messageOf(error) + advice },
        'cannot keep the certificate current',
      );
    }
  }, ROUND_GAP_MS);
  const wake = (): void => void round();

  const watched = [
    { path: `/api/v1/namespaces/${namespace}/secrets`, name },
    ...PHASES.map((phase) => ({ path: configurationsPath(phase), name: WEBHOOK_CONFIGURATIONS[phase].name })),
  ];
  for (const object of watched) {
    const collection = {
      path: object.path,
      query: { fieldSelector: `metadata.name=${object.name}` },
      keep: () => true,
    };
    const fail = (error: unknown): void =>
      logger.warn({ name: object.name, problem: messageOf(error) }, 'cannot watch for changes');
    void listAndWatch(
      client,
      { locate: () => Promise.resolve(collection), replace: wake, update: wake, fail },
      signal,
    );
  }
  const timer = setInterval(wake, paceOf(lifetimes).checkMs);
  signal.addEventListener('abort', () => clearInterval(timer));
  wake();
}

class SecretKeeper {
  readonly #policy: Policy;
  readonly #path: string;
  #served?: KeyPair;
  /** Since when this replica has seen a CA in every caBundle. */
  #published?: { authority: string; since: number };

  constructor(private readonly options: SharedSecretOptions) {
    this.#policy = { names: serviceDnsNames(options.namespace), lifetimes: options.lifetimes };
    this.#path = `/api/v1/namespaces/${options.namespace}/secrets/${options.name}`;
  }

  async reconcile(): Promise<void> {
    const { client, logger } = this.options;
    // Read before the Secret: a conditional write of it can then never bring back an older bundle.
    const registration = await readRegistration(client).catch((error: unknown) => {
      logger.error({ problem: messageOf(error) }, 'cannot read the webhook configurations');
      return undefined;
    });
    const material = await this.#advance(await client.get(this.#path), registration);
    try {
      if (registration) await this.#publish(material, registration);
    } finally {
      if (this.#shouldServe(material)) this.options.onPair((this.#served = material.leaf));
    }
  }

  async #advance(secret: JsonMap, registration: Registration = new Map()): Promise<Material> {
    const held = this.#read(secret);
    if (!held) {
      // Running replicas still serve leaves of the CAs that are published now.
      const material = await newMaterial(this.#policy, publishedAuthorities(registration).filter(isOurs));
      return this.#store(secret, material, 'issued a new CA and certificate');
    }
    const next = await nextMaterial(held, this.#policy, this.#isSettled(held));
    return next ? this.#store(secret, next.material, next.step) : held;
  }

  async #store(secret: JsonMap, material: Material, step: string): Promise<Material> {
    const encoded = Object.entries(toFiles(material)).map(
      ([key, text]) => [key, Buffer.from(text).toString('base64')] as const,
    );
    const value = { ...(isMap(secret.data) && secret.data), ...Object.fromEntries(encoded) };
    await this.options.client.patch(this.#path, secret, [{ op: 'add', path: '/data', value }]);
    this.options.logger.info(step);
    return material;
  }

  #read({ data }: JsonMap): Material | undefined {
    const keys = isMap(data) ? Object.keys(data) : [];
    if (keys.length === 0) return undefined;
    try {
      return readMaterial(
        Object.fromEntries(keys.map((key) => [key, Buffer.from(stringAt(data, [key]), 'base64').toString()])),
      );
    } catch (error) {
      this.options.logger.error(
        { problem: messageOf(error) },
        'the certificate Secret is damaged, and will be replaced',
      );
      return undefined;
    }
  }

  async #publish(material: Material, registration: Registration): Promise<void> {
    const configurations = await publishBundle(
      this.options.client,
      registration,
      toBundle(trustedBy(material)),
    );
    if (configurations.length > 0) this.options.logger.info({ configurations }, 'wrote caBundle');
    const authority = material.authority.certificate.fingerprint256;
    if (this.#published?.authority !== authority) this.#published = { authority, since: performance.now() };
  }

  #isSettled({ authority }: Material): boolean {
    if (this.#published?.authority !== authority.certificate.fingerprint256) return false;
    return performance.now() - this.#published.since >= paceOf(this.#policy.lifetimes).settleMs;
  }

  /** A leaf of another CA waits until the API servers trust it, for as long as the present one works. */
  #shouldServe(material: Material): boolean {
    const served = this.#served?.certificate;
    const { certificate } = material.leaf;
    if (served?.fingerprint256 === certificate.fingerprint256) return false;
    const stillWorks =
      served && !isExpired(served) && trustedBy(material).some((trusted) => isSignedBy(served, trusted));
    return !stillWorks || served.issuer === certificate.issuer || this.#isSettled(material);
  }
}
