import { isMap, type JsonMap } from '../base/json.js';
import { parseJson } from '../base/json-text.js';
import { ApiError } from './api-error.js';

/** One event of a watch. The object of a BOOKMARK carries only a resourceVersion. */
export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: JsonMap;
}

/** Enough for the largest object, even if JSON escaping turns each of its bytes into six. */
const MAX_LINE_LENGTH = 20 * 2 ** 20;
const EVENT_TYPES: readonly unknown[] = ['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'];

/** Decodes a watch response's newline-delimited events from arbitrary chunks. Throws an ERROR event as `ApiError`. */
export async function* decodeWatchEvents(chunks: AsyncIterable<string>): AsyncGenerator<WatchEvent> {
  let partial = '';
  for await (const chunk of chunks) {
    const [first = '', ...others] = chunk.split('\n');
    const lines = [partial + first, ...others];
    partial = lines.pop() ?? '';
    for (const line of lines) if (line.trim() !== '') yield readEvent(line);
    if (partial.length > MAX_LINE_LENGTH) throw new ApiError('the watch sent an event of more than 20 MiB');
  }
  if (partial.trim() !== '') throw new ApiError('the watch ended in the middle of an event');
}

function readEvent(line: string): WatchEvent {
  const event = tryParseJsonMap(line);
  if (event?.type === 'ERROR') throw ApiError.fromStatus(event.object ?? null);
  if (!event || !EVENT_TYPES.includes(event.type) || !isMap(event.object))
    throw new ApiError('the watch sent something that is not an event');
  return event as unknown as WatchEvent;
}

/**
 * Parses a JSON map, or returns `undefined` for any other text. The parser's error is discarded because it would quote
 * the text, which must not reach the logs.
 */
export function tryParseJsonMap(text: string): JsonMap | undefined {
  try {
    const value = parseJson(text);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
