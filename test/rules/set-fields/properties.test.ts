import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePath, pathsOverlap, valuesAt } from '../../../src/base/paths.js';
import { InputError } from '../../../src/index.js';
import { admit, patchOf, rules } from '../../support/admit.js';
import { widgets } from '../../support/kinds.js';
import {
  assignment,
  change,
  changed,
  labels,
  objectSelector,
  spec,
} from '../../support/random-assignments.js';

const numRuns = Number(process.env.PROPERTY_RUNS ?? 1200);
const ruleList = fc.array(
  fc.record({
    objectSelector,
    setFields: fc.record({ fields: fc.array(assignment, { minLength: 1, maxLength: 2 }) }),
  }),
  { minLength: 1, maxLength: 2 },
);
const widget = fc
  .tuple(spec, labels)
  .map(([content, given]) => widgets.object('w', content, { labels: given }));
const changes = fc.array(change, { minLength: 1, maxLength: 2 });

function ifItLoads(entries) {
  try {
    return rules(...entries);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

test('whatever loads settles in one pass, on create and on update', async () => {
  const counts = { refused: 0, createsPatched: 0, updatesPatched: 0 };
  await fc.assert(
    fc.asyncProperty(
      ruleList,
      fc.array(fc.tuple(widget, changes), { minLength: 3, maxLength: 3 }),
      async (entries, cases) => {
        const ruleSet = ifItLoads(entries);
        counts.refused += Number(!ruleSet);
        for (const [stored, edits] of ruleSet ? cases : []) {
          for (const old of [undefined, stored]) {
            const first = await admit(ruleSet, changed(stored, edits), { old });
            counts[old ? 'updatesPatched' : 'createsPatched'] += Number('patch' in first);
            expect(patchOf(await admit(ruleSet, first.object, { old }))).toEqual([]);
          }
        }
      },
    ),
    { seed: 11, numRuns },
  );
  expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).toBeGreaterThan(80);
}, 600_000);

test('it writes only where it declares, and nothing that it does not declare decides what it writes', async () => {
  let independent = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(assignment, { minLength: 1, maxLength: 2 }),
      widget,
      change,
      async (fields, object, edit) => {
        const ruleSet = ifItLoads([{ setFields: { fields } }]);
        if (!ruleSet) return;
        const [{ reads, writes }] = ruleSet.rules;
        const pathsOf = (response) =>
          patchOf(response).map(({ path }) =>
            parsePath(
              path
                .slice(1)
                .replace(/\/(\d+)/g, '[$1]')
                .replaceAll('/', '.'),
            ),
          );
        const result = await admit(ruleSet, object);
        for (const path of pathsOf(result))
          expect(writes.some((write) => pathsOverlap(write, path))).toBe(true);

        const declared = [...reads, ...writes];
        const picks = declared.some((path) => path.some((step) => typeof step === 'object'));
        if (
          declared.some((path) => pathsOverlap(path, edit.path)) ||
          (edit.path[1] === 'list' && (picks || edit.path.length === 3))
        )
          return;
        independent++;
        const [before, after] = [
          changed(result.object, [edit]),
          (await admit(ruleSet, changed(object, [edit]))).object,
        ];
        for (const write of writes) expect(valuesAt(after, write)).toEqual(valuesAt(before, write));
      },
    ),
    { seed: 12, numRuns },
  );
  expect(independent).toBeGreaterThan(200);
});
