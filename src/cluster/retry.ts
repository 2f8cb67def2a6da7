import type { IncomingMessage } from 'node:http';

// client-go's retry policy. Each function returns the delay in milliseconds, or `undefined` for no retry.

const MAX_RETRIES = 10;
const DEFAULT_RETRY_DELAY_MS = 1000;
const BROKEN_CONNECTION: readonly unknown[] = ['ECONNRESET', 'EPIPE'];

/** Returns the retry delay after a 429, or after a 5xx that has `Retry-After`. */
export function retryDelayForResponse(
  { statusCode = 0, headers }: IncomingMessage,
  retries: number,
): number | undefined {
  const retryAfterMs = 1000 * Number.parseFloat(headers['retry-after'] ?? '');
  if (statusCode === 429) return retryAfterMs > 0 ? retryAfterMs : DEFAULT_RETRY_DELAY_MS;
  return statusCode >= 500 && retryAfterMs >= 0 && retries < MAX_RETRIES ? retryAfterMs : undefined;
}

/**
 * Returns the retry delay after a read lost its connection. The first retry is immediate, since the usual cause is an
 * idle keep-alive connection that the server had just closed.
 */
export function retryDelayForReadError(error: unknown, retries: number): number | undefined {
  const broken = error instanceof Error && 'code' in error && BROKEN_CONNECTION.includes(error.code);
  if (!broken || retries >= MAX_RETRIES) return undefined;
  return retries === 0 ? 0 : DEFAULT_RETRY_DELAY_MS;
}
