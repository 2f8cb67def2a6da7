import express, { type Request, type Response, type Router } from 'express';
import { InputError, ReportedError } from '../../base/errors.js';
import { shorten } from '../../base/text.js';
import { faultTrace, type Logger } from '../../telemetry/logger.js';
import type { Home } from '../access/home.js';
import { sightFor } from '../access/sight.js';
import { discoveryRoutes } from '../aggregated/discovery.js';
import { RESULTS_PATH } from '../aggregated/names.js';
import { asRequested, searchParameters } from '../aggregated/results.js';
import { answerQuery, QueryTimeout } from '../answer.js';
import type { Collecting } from '../collect/collecting.js';
import { QUERY_LIMITS, readQuery } from '../query/query.js';
import { refusalJson } from '../refusal.js';
import type { StoreReader } from '../store/store.js';
import { identify, type Certifier } from './identify.js';
import type { IndexMetrics } from './metrics.js';
import { TooManyQueries, Turns } from './turns.js';

/** What a query is answered from, and who vouches for its caller. */
export interface SearchRouteOptions {
  store: StoreReader;
  collector: Pick<Collecting, 'everything'>;
  home: Home;
  /** Without it, no certificate says who a caller is. */
  certifier?: Certifier;
  /** Also answers what an API server asks of an aggregated API. */
  isAggregated: boolean;
  logger: Logger;
  metrics: IndexMetrics;
}

/** What became of one request. Only `code` and `json` reach the caller. */
interface Reply {
  code: number;
  json: string;
  user?: string;
  items?: number;
  problem?: string;
}

const MAX_LOGGED_LENGTH = 253;

/** `GET /search`. */
export function searchRoutes(options: SearchRouteOptions): Router {
  const { store, collector, home, logger, metrics } = options;
  const turns = new Turns();

  async function replyTo(request: Request, signal: AbortSignal): Promise<Reply> {
    let user: string | undefined;
    try {
      const caller = await identify(request, home, options.certifier);
      if (!caller)
        return refusal(
          401,
          'Unauthorized',
          `give a bearer token${options.certifier ? ' or a client certificate' : ''} of the home cluster`,
        );
      user = shorten(caller.name, MAX_LOGGED_LENGTH);
      const query = readQuery(searchParameters(request));
      const { origins, accessOf } = await collector.everything();
      // Before its turn, so that none is held while the home cluster thinks.
      const sightOf = await sightFor(caller, origins, { home, accessOf });
      const deadline = performance.now() + QUERY_LIMITS.milliseconds;
      const answer = await turns.take(caller.name, () =>
        answerQuery(query, { store, origins, sightOf, deadline, signal }),
      );
      return { code: 200, user, ...answer };
    } catch (error) {
      return {
        ...(signal.aborted ? refusal(499, 'Cancelled', 'the caller has gone') : replyToError(error)),
        user,
      };
    }
  }

  const routes = express.Router();
  const paths = options.isAggregated ? ['/search', RESULTS_PATH] : ['/search'];
  if (options.isAggregated) routes.use(discoveryRoutes());
  routes.get(paths, async (request, response) => {
    const startedAt = performance.now();
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const { json, ...line } = await replyTo(request, gone.signal);
    send(response, line.code, line.code === 200 ? asRequested(json, request, response) : json);
    const durationMs = Math.round((performance.now() - startedAt) * 100) / 100;
    metrics.queries.inc({ code: line.code });
    metrics.queryDuration.observe(durationMs / 1000);
    // What someone searches for may be a secret, so no term is logged.
    logger[line.code >= 500 ? 'error' : 'info']({ ...line, durationMs }, 'query');
  });
  routes.all(paths, (_request, response) => {
    send(response.set('Allow', 'GET'), 405, refusalJson(405, 'MethodNotAllowed', 'search with GET'));
  });
  return routes;
}

function send(response: Response, code: number, json: string): void {
  // A certificate counts only under the CAs that its connection began with, so the next try needs a new one.
  if (code === 401) response.set({ 'WWW-Authenticate': 'Bearer', Connection: 'close' });
  if (code === 429 || code === 503) response.set('Retry-After', '1');
  response.status(code).set({ 'Content-Type': 'application/json', 'Cache-Control': 'no-store' }).end(json);
}

function refusal(code: number, reason: string, message: string): Reply {
  return { code, json: refusalJson(code, reason, message) };
}

/** A failure of the home cluster or the database may name what a caller may not know of, so only the log has its cause. */
function replyToError(error: unknown): Reply {
  if (error instanceof InputError) return refusal(400, 'BadRequest', error.message);
  if (error instanceof QueryTimeout) return refusal(408, 'Timeout', error.message);
  if (error instanceof TooManyQueries) return refusal(429, 'TooManyRequests', error.message);
  if (error instanceof ReportedError)
    return {
      ...refusal(503, 'ServiceUnavailable', 'the index cannot answer for now; its log says why'),
      problem: error.message,
    };
  return {
    ...refusal(500, 'InternalError', 'a fault in the index; its log says where'),
    problem: faultTrace(error),
  };
}
