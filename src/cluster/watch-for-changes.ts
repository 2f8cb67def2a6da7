import { messageOf } from '../base/errors.js';
import type { Logger } from '../telemetry/logger.js';
import type { ApiClient } from './client.js';
import { listAndWatch } from './list-and-watch.js';

/** The API path of a collection, and the name of one object in it. Without a name, all of its objects are meant. */
export interface WatchedObject {
  path: string;
  name?: string;
}

/**
 * Calls `onChange` whenever one of the objects may have changed, until the signal aborts. It passes nothing on: the
 * caller reads what it needs, as a reconciler does.
 */
export function watchForChanges(
  { client, logger, signal }: { client: ApiClient; logger: Logger; signal: AbortSignal },
  objects: readonly WatchedObject[],
  onChange: () => void,
): void {
  for (const { path, name } of objects) {
    const query = name === undefined ? undefined : { fieldSelector: `metadata.name=${name}` };
    void listAndWatch(
      client,
      {
        resolveCollection: () => Promise.resolve({ path, query, metadataOnly: true }),
        beginList: () => ({ add: () => undefined, complete: onChange }),
        onChange,
        onError: (error) =>
          logger.warn({ name: name ?? path, problem: messageOf(error) }, 'cannot watch for changes'),
      },
      signal,
    );
  }
}
