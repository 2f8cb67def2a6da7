import { readdirSync } from 'node:fs';

/** The folders of the recipes in examples/. */
export const recipes = readdirSync('examples', { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'reviews')
  .map(({ name }) => `examples/${name}`);
