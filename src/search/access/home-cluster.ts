import { hash } from 'node:crypto';
import type { JsonMap } from '../../base/json.js';
import { ApiError, hasStatusCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { Deadline, unlessAborted } from '../../cluster/deadline.js';
import type { ConfigMap, ConfigMapData, SubjectAccessReview, TokenReview } from '../../kubernetes/wire.js';
import type { Action } from './rbac.js';
import { verdictCache } from './verdict-cache.js';

/** Who asks, in the home cluster's words. */
export interface Caller {
  name: string;
  uid?: string;
  groups: string[];
  extra?: Record<string, string[] | null>;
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
      const { status } = await this.#createReview<SubjectAccessReview>({
        apiVersion: 'authorization.k8s.io/v1',
        kind: 'SubjectAccessReview',
        spec,
      });
      if (status?.denied === true) return 'denied';
      if (status?.allowed !== true) return 'no-opinion';
      return status.reason?.startsWith('RBAC: allowed by') ? 'by-rbac' : 'allowed';
    });
  }

  /** The data of the ConfigMap that says whose client certificates the cluster takes. */
  async readAuthConfigMap(): Promise<ConfigMapData> {
    const path = `/api/v1/namespaces/kube-system/configmaps/${AUTHENTICATION_CONFIG_MAP}`;
    return (await this.#request((client, signal) => client.get<ConfigMap>(path, { signal }))).data ?? {};
  }

  async #reviewToken(token: string, audiences?: string[]): Promise<Caller | undefined> {
    const { status } = await this.#createReview<TokenReview>({
      apiVersion: 'authentication.k8s.io/v1',
      kind: 'TokenReview',
      spec: { token, ...(audiences && { audiences }) },
    });
    // An authenticator that knows nothing of audiences vouches for none.
    const isForUs = !audiences || status?.audiences?.includes(TOKEN_AUDIENCE);
    if (status?.authenticated !== true || !isForUs || !status.user) return undefined;
    const { username, uid, groups, extra } = status.user;
    return { name: username ?? '', uid: uid ?? '', groups: groups ?? [], extra: extra ?? undefined };
  }

  #createReview<Review extends JsonMap>(
    review: Review & { apiVersion: string; kind: string },
  ): Promise<Review> {
    const path = `/apis/${review.apiVersion}/${review.kind.toLowerCase()}s`;
    return this.#request((client, signal) => client.post<Review>(path, review, { signal }));
  }

  async #request<Answer>(
    request: (client: ApiClient, signal: AbortSignal) => Promise<Answer>,
  ): Promise<Answer> {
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
