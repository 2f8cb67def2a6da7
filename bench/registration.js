import assert from 'node:assert/strict';
import { customKind } from '../test/support/kinds.js';
import { cli, succeed, until } from '../test/support/processes.js';
import { controlPlane, LABEL_RULE, median, round, rulesFlag, timed, usher } from './harness.js';

const RULES = 500;

/** Each function builds the nth rule of a set. Every rule has its own namespace. */
const SETS = {
  'setOnce of one field': () => ({ setOnce: { fields: ['spec.size'] } }),
  'setOnce of a field each': (nth) => ({ setOnce: { fields: [`spec.size${nth || ''}`] } }),
  'a label each': (nth) => ({
    copyToLabels: { fields: [{ field: `spec.size${nth || ''}`, label: `example.com/size${nth}` }] },
  }),
  'four labels each': (nth) => ({
    copyToLabels: {
      prefix: `team${nth}.example.com/`,
      fields: [...LABEL_RULE.copyToLabels.fields.slice(1), 'spec.size'],
    },
  }),
};

export default async function registration() {
  const plane = await controlPlane();
  await plane.createNamespace('team-0');
  const dead = await usher();
  await dead.stop();
  const rows = {};
  for (const [index, [name, ruleFor]] of Object.entries(SETS).entries()) {
    const kind = customKind('example.com', `Kind${index}`);
    await plane.define(kind);
    await plane.create(kind.path('', 'team-0'), kind.object('o', { size: 's' }));
    const update = (patch) => plane.merge(`${kind.path('o', 'team-0')}?dryRun=All`, patch);
    const rules = Array.from({ length: RULES }, (_, nth) => ({
      ...ruleFor(nth),
      match: [kind.match],
      namespaces: [`team-${nth}`],
    }));
    const text = await succeed(
      cli(['manifests', `--url=${dead.url}`, `--ca-file=${dead.caFile}`, rulesFlag(...rules)]),
    );

    const ms = await timed(async () => {
      await plane.apply(text);
      await until(async () => (await update({ spec: { size: 'm' } })).text.includes('connection refused'));
    });
    const times = [];
    while (times.length < 201)
      times.push(
        await timed(async () =>
          assert.equal((await update({ metadata: { annotations: { a: 'b' } } })).status, 200),
        ),
      );
    rows[name] = {
      'kB of registration': round(text.length / 1000, 0),
      'applied and in force, ms': round(ms, 0),
      'unrelated update ms': round(median(times)),
    };
  }
  await plane.stop();
  return rows;
}
