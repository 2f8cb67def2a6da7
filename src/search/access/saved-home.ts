import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import type { StoreWriter } from '../store/store.js';

const HOME = 'home';

/** Stores the home cluster's name, as a note of the cluster "". Its admins see everything, so it never changes by a slip. */
export async function settleHome(store: StoreWriter, home: string, mayChange: boolean): Promise<void> {
  const stored = (await store.notes()).find(({ cluster, name }) => cluster === '' && name === HOME)?.text;
  if (stored === home) return;
  if (stored !== undefined && !mayChange)
    throw new InputError(
      `this database is served with the home ${quote(stored)}, and not ${quote(home)}; to let the admins of ${quote(home)} see all that it holds, start once with --change-home`,
    );
  await store.saveNote('', HOME, home);
}
