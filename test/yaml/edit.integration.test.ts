import { expect, test } from 'vitest';
import { parseJson } from '../../src/base/json-text.js';
import { rewriteDocument } from '../../src/yaml/edit.js';
import { programs } from '../support/cluster-suite.js';
import { run, scratch, succeed } from '../support/processes.js';
import { cases, CASES, read } from './edit-fixtures.js';

test.skipIf(!programs)('kubectl reads the result of several edits as they were meant', async () => {
  const files = Object.fromEntries(
    cases.map(({ seed, text, several, style }) => [
      `${String(seed).padStart(6, '0')}.${style.isJson ? 'json' : 'yaml'}`,
      rewriteDocument(read(text), several),
    ]),
  );
  const output = await succeed(
    run(programs.kubectl, ['label', '--local', '-f', scratch(files), '-ojson', 'absent-']),
  );
  const specs = output.split(/(?<=^\}\n)/m).map((object) => parseJson(object).spec);
  expect(specs).toHaveLength(CASES);
  for (const [index, text] of Object.values(files).entries())
    expect(specs[index], text).toEqual(cases[index].several.spec);
});
