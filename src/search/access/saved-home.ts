import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import type { StoreWriter } from '../store/store.js';

const HOME_KEY = 'home';

/** Stores the home cluster's name, as a note of the cluster "". Its admins see everything, so it never changes by a slip. */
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
