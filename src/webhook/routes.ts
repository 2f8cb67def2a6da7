import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { setImmediate as nextLoopIteration } from 'node:timers/promises';
import { Router } from 'express';
import { parseDuration } from '../base/duration.js';
import { InputError } from '../base/errors.js';
import { escapeControlChars } from '../base/text.js';
import type { RuleSet } from '../engine/rule-set.js';
import { LookupError, type Lookups } from '../rules/framework/lookups.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import { BodyAlreadyRead, createBodyReader, RequestBodyError } from '../server/read-body.js';
import { redactedStack, type Logger } from '../telemetry/logger.js';
import { reviewRequest, VersionError, type ReviewResult } from './review.js';
import type { WebhookMetrics } from './metrics.js';
import {
  decodeReview,
  MAX_REVIEW_BYTES,
  MAX_REVIEW_HEAP,
  readReview,
  type AdmissionRequest,
} from './read-review.js';
import { recordReviewMetrics, logReview, type HandledReview } from './record-review.js';
import type { AdmissionResponse } from './reply.js';
import { RULES_DIGEST_PATH, rulesDigest } from './rules-digest.js';

/** Options for `admissionRoutes`. */
export interface RoutesOptions {
  lookups?: Lookups;
  /** Gets one line for each review, with no object content. */
  logger?: Logger;
  /** @internal */
  metrics?: WebhookMetrics;
}

/** The phase and entry that the API server called, the deadline for lookups, and the connection that it used. */
export interface ReviewCall {
  phase: Phase;
  entry?: string;
  deadline: number;
  socket: Socket;
}

/** Answers reviews, with rules that may change from one request to the next. */
export interface Reviewer {
  /** Returns the newest rules. */
  rules: () => RuleSet;
  review: (request: AdmissionRequest, call: ReviewCall) => Promise<ReviewResult>;
}

const DEFAULT_TIMEOUT_MS = 10_000;
const MAX_TIMEOUT_MS = 30_000;
/** Lookups get this fraction of the API server's timeout, which started before the request reached us. */
const LOOKUP_TIMEOUT_FRACTION = 0.7;

/**
 * Returns an Express router for `POST /mutate` and `POST /validate`, each optionally followed by the ID of a webhook
 * entry, and for `GET /rules-digest`. Mount it before any body parser.
 */
export function admissionRoutes(ruleSet: RuleSet, options: RoutesOptions = {}): Router {
  const review: Reviewer['review'] = (request, { phase, entry, deadline }) =>
    reviewRequest(ruleSet, request, { phases: [phase], lookups: options.lookups, deadline, entry });
  return reviewRoutes({ rules: () => ruleSet, review }, options);
}

/** Returns the routes of `admissionRoutes` for any reviewer. */
export function reviewRoutes(reviewer: Reviewer, options: Omit<RoutesOptions, 'lookups'>): Router {
  const withBody = createBodyReader({
    maxBytes: MAX_REVIEW_BYTES,
    maxHeap: MAX_REVIEW_HEAP,
    pluralNoun: 'reviews',
  });

  async function handle(phase: Phase, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const [, entry] = /^\/\w+\/([^/?]+)/.exec(incoming.url ?? '') ?? [];
    const startedAt = performance.now();
    const deadline = startedAt + LOOKUP_TIMEOUT_FRACTION * timeoutOf(incoming);
    let request: AdmissionRequest | undefined;
    const handled = await withBody(incoming, async (body, reserve): Promise<HandledReview> => {
      // Batch by event-loop iteration: read all ready sockets, then evaluate all reviews, then write all responses.
      // That keeps each stage in the CPU's caches.
      await nextLoopIteration();
      request = readReview(decodeReview(body), reserve);
      const { reply, ruleResults } = await reviewer.review(request, {
        phase,
        entry,
        deadline,
        socket: incoming.socket,
      });
      return { status: 200, body: JSON.stringify(reply), outcome: outcomeOf(reply.response), ruleResults };
    }).catch(responseForError);
    setImmediate(send, outgoing, handled);
    const finished = { phase, request, handled, durationMs: performance.now() - startedAt };
    if (options.metrics) recordReviewMetrics(options.metrics, reviewer.rules(), finished);
    if (options.logger) logReview(options.logger, finished);
  }

  const router = Router();
  for (const phase of PHASES) {
    router
      // An Express parameter for the entry would cost 3% of throughput.
      .route(new RegExp(`^/${phase}(?:/[^/]+)?/?$`, 'i'))
      .post((incoming, outgoing) => handle(phase, incoming, outgoing))
      .all(
        (_incoming, outgoing) =>
          void outgoing.status(405).set('Allow', 'POST').type('text').send('use POST\n'),
      );
  }
  router.get(
    RULES_DIGEST_PATH,
    (_incoming, outgoing) => void outgoing.json({ digest: rulesDigest(reviewer.rules()) }),
  );
  return router;
}

function timeoutOf({ url = '' }: IncomingMessage): number {
  const [, text = ''] = /[?&]timeout=([^&]*)/.exec(url) ?? [];
  return Math.min(parseDuration(text) ?? DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS);
}

function outcomeOf({ allowed, patch }: AdmissionResponse): HandledReview['outcome'] {
  if (!allowed) return 'denied';
  return patch === undefined ? 'allowed' : 'patched';
}

/** Maps an error to an HTTP response. Our own faults are 5xx, because a denial would bypass `failurePolicy`. */
function responseForError(error: unknown): HandledReview {
  if (error instanceof RequestBodyError) {
    return {
      status: error.status,
      body: error.message,
      outcome: error.status === 429 ? 'shed' : 'bad-request',
      problem: error.message,
    };
  }
  // This message may quote the body, so only its sender sees it.
  if (error instanceof InputError)
    return { status: 400, body: error.message, outcome: 'bad-request', problem: 'not an AdmissionReview' };
  if (error instanceof LookupError || error instanceof VersionError)
    return { status: 503, body: error.message, outcome: 'error', problem: error.message };
  return {
    status: 500,
    body: error instanceof BodyAlreadyRead ? error.message : 'internal error',
    outcome: 'error',
    problem: redactedStack(error),
  };
}

function send(outgoing: ServerResponse, { status, body }: HandledReview): void {
  const text = status === 200 ? body : `${escapeControlChars(body)}\n`;
  if (status === 429) outgoing.setHeader('Retry-After', '1');
  if (status === 408) outgoing.setHeader('Connection', 'close');
  // Express's res.json would add an ETag and content negotiation to every write in the cluster.
  outgoing.writeHead(status, {
    'Content-Type': status === 200 ? 'application/json' : 'text/plain; charset=utf-8',
    'Content-Length': Buffer.byteLength(text),
  });
  outgoing.end(text);
}
