import { isMap, type JsonMap } from '../base/json.js';
import { parseJson } from '../base/json-text.js';
import { ApiError } from './api-error.js';

/** A change, or a bookmark, which holds only a resourceVersion. */
export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: JsonMap;
}

/** Above the largest object, even when JSON takes six bytes for each of its own. */
const MAX_LINE_LENGTH = 20 * 2 ** 20;
const EVENT_TYPES: readonly unknown[] = ['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'];

/** The events of a watch's body, however it is cut into chunks. An ERROR event is thrown as an `ApiError`. */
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

/** The JSON map in a text, or nothing. The parser's own error would quote the text, and errors here are logged. */
export function tryParseJsonMap(text: string): JsonMap | undefined {
  try {
    const value = parseJson(text);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
