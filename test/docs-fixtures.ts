import { readFileSync } from 'node:fs';

/** The code blocks of a page in docs/rules. */
export const blocksOf = (page) =>
  readFileSync(`docs/rules/${page}.md`, 'utf8').match(/(?<=^```\w+\n)[^`]*/gm);
