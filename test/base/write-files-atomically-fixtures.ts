import fs from 'node:fs';
import { join } from 'node:path';

/** Everything in and below a folder, hidden files too. */
export const contents = (folder) =>
  Object.fromEntries(
    fs.readdirSync(folder, { recursive: true }).map((name) => {
      const path = join(folder, name);
      return [name, fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : null];
    }),
  );
