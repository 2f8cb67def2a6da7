import { hash } from 'node:crypto';
import { isMap, type Json, type JsonMap } from '../../base/json.js';
import { listAt, mapAt, stringAt, valueAt } from '../../base/paths.js';
import { ApiError, hasStatusCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { Deadline, unlessAborted } from '../../cluster/deadline.js';
import type { Action } from './rbac.js';
import { verdictCache } from './verdict-cache.js';

/** Who asks, in the home cluster's words. */
export interface Caller {
  name: string;
  uid?: string;
  groups: string[];
  extra?: JsonMap;
}

/** A token for this audience is of no use against the API server. */
export const TOKEN_AUDIENCE = 'kube-usher-index';

/** Where in `kube-system` an API server publishes its client CAs. */
export const AUTHENTICATION_CONFIG_MAP = 'extension-apiserver-authentication';

/** A caller waits for the home cluster, so one that hangs is given up on sooner than a collector would. */
const REQUEST_TIMEOUT_MS = 10_000;

/** How many reviews one query asks for at a time. Each takes a connection, and a fleet's worth of handshakes takes seconds. */
export const MAX_CONCURRENT_REVIEWS = 16;

/** `by-rbac` is an allowance that our own reading of RBAC gives too, and takes back sooner. */
export type Decision = 'allowed' | 'by-rbac' | 'no-opinion' | 'denied';

/** The cluster that says who a caller is. A failure to ask it is an `ApiError`, and never a verdict. */
export class HomeCluster {
  readonly #callers = verdictCache<Caller | undefined>();
  readonly #decisions = verdictCache<Decision>();

  /**
   * `clients` are tried in turn until one is not forbidden to ask: our own identity, then the account that collects.
   * `verify` throws unless they still lead to the cluster that the name is pinned to. The signal ends what is being asked.
   */
  constructor(
    readonly name: string,
    private readonly clients: readonly [ApiClient, ...ApiClient[]],
    private readonly verify: () => Promise<void>,
    private readonly signal: AbortSignal,
  ) {}

  /** Nobody, for a token that is not good. Only a hash of it is kept. */
  authenticateToken(token: string): Promise<Caller | undefined> {
    return this.#callers(
      hash('sha256', token),
      async () => (await this.#reviewToken(token, [TOKEN_AUDIENCE])) ?? this.#reviewToken(token),
    );
  }

  /** What the cluster's authorizers say of an action: on one name or on all, in one namespace or cluster-wide. */
  authorize(caller: Caller, action: Action, name = '', namespace = ''): Promise<Decision> {
    const { name: user, uid = '', groups, extra = {} } = caller;
    const spec = { user, uid, groups, extra, resourceAttributes: { ...action, name, namespace } };
    return this.#decisions(hash('sha256', JSON.stringify(spec)), async () => {
      const status = await this.#createReview('authorization.k8s.io/v1', 'SubjectAccessReview', spec);
      if (valueAt(status, ['denied']) === true) return 'denied';
      if (valueAt(status, ['allowed']) !== true) return 'no-opinion';
      return stringAt(status, ['reason']).startsWith('RBAC: allowed by') ? 'by-rbac' : 'allowed';
    });
  }

  /** The data of the ConfigMap that says whose client certificates the cluster takes. */
  async readAuthConfigMap(): Promise<JsonMap> {
    const path = `/api/v1/namespaces/kube-system/configmaps/${AUTHENTICATION_CONFIG_MAP}`;
    return mapAt(await this.#request((client, signal) => client.get(path, { signal })), ['data']);
  }

  async #reviewToken(token: string, audiences?: string[]): Promise<Caller | undefined> {
    const status = await this.#createReview('authentication.k8s.io/v1', 'TokenReview', {
      token,
      ...(audiences && { audiences }),
    });
    // An authenticator that knows nothing of audiences vouches for none.
    const isForUs = !audiences || listAt(status, ['audiences']).includes(TOKEN_AUDIENCE);
    const user = valueAt(status, ['user']);
    if (valueAt(status, ['authenticated']) !== true || !isForUs || !isMap(user)) return undefined;
    return {
      name: stringAt(user, ['username']),
      uid: stringAt(user, ['uid']),
      groups: listAt(user, ['groups']).filter((group) => typeof group === 'string'),
      extra: isMap(user.extra) ? user.extra : undefined,
    };
  }

  async #createReview(apiVersion: string, kind: string, spec: JsonMap): Promise<Json | undefined> {
    const path = `/apis/${apiVersion}/${kind.toLowerCase()}s`;
    return (
      await this.#request((client, signal) => client.post(path, { apiVersion, kind, spec }, { signal }))
    ).status;
  }

  async #request(request: (client: ApiClient, signal: AbortSignal) => Promise<JsonMap>): Promise<JsonMap> {
    const deadline = new Deadline(REQUEST_TIMEOUT_MS, this.signal);
    const { signal } = deadline;
    const [own, account] = this.clients;
    try {
      await unlessAborted(this.verify(), signal);
      return await request(own, signal).catch((error: unknown) => {
        if (account && hasStatusCode(error, 403)) return request(account, signal);
        throw error;
      });
    } catch (error) {
      if (!signal.aborted) throw error;
      throw new ApiError(`the home cluster gave no answer within ${REQUEST_TIMEOUT_MS / 1000} s`);
    } finally {
      deadline.dispose();
    }
  }
}
