import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import type { StoreWriter } from '../store/store.js';

const HOME_KEY = 'home';

/**
 * Saves the home cluster's name as a metadata record under the cluster name "". Throws if a different name is stored,
 * unless `mayChange` is set: the home cluster's admins see everything, so it must not change by accident.
 */
export async function ensureHomeSaved(store: StoreWriter, home: string, mayChange: boolean): Promise<void> {
  const stored = (await store.metadata()).find(
    ({ cluster, name }) => cluster === '' && name === HOME_KEY,
  )?.text;
  if (stored === home) return;
  if (stored !== undefined && !mayChange)
    throw new InputError(
      `this database is served with the home ${quote(stored)}, and not ${quote(home)}; to let the admins of ${quote(home)} see all that it holds, start once with --change-home`,
    );
  await store.saveMetadata('', HOME_KEY, home);
}
