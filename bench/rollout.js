import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { MUTATING_POLICY_FLAGS } from '../test/support/control-plane.js';
import { rulesText, widgets } from '../test/support/kinds.js';
import { until } from '../test/support/processes.js';
import { controlPlane, median, round, timed, usher } from './harness.js';
import { asList, MODES, registrationFor } from './modes.js';

const [RULES, TURNS] = [500, 3];

/**
 * `rule` builds the nth rule, with its own field and namespace. `hasActed` says whether a response shows its effect.
 */
const TYPES = [
  {
    rule: (nth) => ({
      copyToLabels: { fields: [{ field: `spec.size${nth}`, label: `example.com/size${nth}` }] },
    }),
    hasActed: ({ json }, nth) => json.metadata.labels?.[`example.com/size${nth}`] === 'm',
  },
  {
    rule: (nth) => ({ setFields: { fields: [{ field: `spec.size${nth}`, value: 'l', overwrite: true }] } }),
    hasActed: ({ json }, nth) => json.spec?.[`size${nth}`] === 'l',
  },
  {
    rule: (nth) => ({ setOnce: { fields: [`spec.size${nth}`] } }),
    hasActed: ({ text }) => text.includes('immutable'),
  },
];
const typeOf = (nth) => TYPES[nth % TYPES.length];
/** The last rule of each type. */
const PROBED = TYPES.map((_, index) => RULES - 1 - index);

export default async function rollout() {
  const plane = await controlPlane(MUTATING_POLICY_FLAGS);
  const dead = await usher();
  await dead.stop();
  await plane.define(widgets);
  for (const nth of PROBED) {
    await plane.createNamespace(`team-${nth}`);
    await plane.create(widgets.path('', `team-${nth}`), widgets.object('o', { [`size${nth}`]: 's' }));
  }
  const update = (nth, patch) => plane.merge(`${widgets.path('o', `team-${nth}`)}?dryRun=All`, patch);
  const judgeOf = async (nth) => {
    const answer = await update(nth, { spec: { [`size${nth}`]: 'm' } });
    if (answer.text.includes('connection refused')) return 'webhook';
    return typeOf(nth).hasActed(answer, nth) ? 'policy' : undefined;
  };
  const judges = () => Promise.all(PROBED.map(judgeOf));
  const rules = Array.from({ length: RULES }, (_, nth) => ({
    ...typeOf(nth).rule(nth),
    namespaces: [`team-${nth}`],
  }));

  const rows = {};
  for (const mode of Object.keys(MODES)) {
    const text = asList(registrationFor(dead, rulesText(...rules), mode));
    const [inForce, unrelated] = [[], []];
    for (let turn = 0; turn < TURNS; turn++) {
      await plane.removePolicies();
      await Promise.all([plane.unregister(), plane.policiesSettled()]);
      assert.deepEqual((await judges()).filter(Boolean), []);
      // The API server recompiles policies once a second, and has just done so. Spread the samples over that second.
      await sleep((turn * 1000) / TURNS);
      inForce.push(
        await timed(async () => {
          await plane.apply(text);
          await until(async () => (await judges()).every(Boolean));
        }),
      );
    }
    await plane.policiesSettled();
    const patch = { metadata: { annotations: { a: 'b' } } };
    while (unrelated.length < 201)
      unrelated.push(await timed(async () => assert.equal((await update(PROBED[0], patch)).status, 200)));
    rows[mode] = {
      'kB of registration': round(text.length / 1000, 0),
      'in force, median ms': round(median(inForce), 0),
      'slowest ms': round(Math.max(...inForce), 0),
      'types in a policy': (await judges()).filter((judge) => judge === 'policy').length,
      'unrelated update ms': round(median(unrelated)),
    };
  }
  await plane.stop();
  return rows;
}
