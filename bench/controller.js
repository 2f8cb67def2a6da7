import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import {
  applyRuleSet,
  installController,
  labelRule,
  leaderOf,
  ruleSet,
  sendRuleSet,
  untilReason,
} from '../test/support/controller.js';
import { CONFIGURATIONS } from '../test/support/installed.js';
import { widgets } from '../test/support/kinds.js';
import { until } from '../test/support/processes.js';
import {
  assertLabelled,
  controlPlane,
  LABEL_RULE,
  load,
  median,
  memoryMiB,
  reviewOfSize,
  round,
  rulesFlag,
  timed,
  usher,
} from './harness.js';

const SETS = 100;
const RELOADS = 1000;
const TURNS = 15;

/** A team's set: three rules for workloads in its own namespace. */
const teamSet = (index, version = 0) => {
  const scope = { match: ['workloads'], namespaces: [`team-${index}`] };
  return ruleSet(
    `team-${index}`,
    {
      name: `owner-${index}`,
      ...scope,
      require: { fields: [{ field: 'metadata.labels.owner', operator: 'Exists' }] },
    },
    {
      name: `pull-${index}`,
      ...scope,
      setFields: { fields: [{ field: '$container.imagePullPolicy', value: 'Always', overwrite: true }] },
    },
    labelRule(`cost-${index}`, `v${version}`, scope),
  );
};

/**
 * Compares `serve --controller` with `serve` on the same rule and review, in turns. Two processes of one program can
 * differ by 5%, so each has two. An installed `serve` has an API client too, as `--cluster` gives it.
 */
async function throughputRatios(plane) {
  const body = reviewOfSize(3600);
  const [{ clientConfig }] = (await plane.get(CONFIGURATIONS[0])).webhooks;
  const selective = { ...LABEL_RULE, match: ['services'], namespaceSelector: { matchLabels: { a: 'b' } } };
  const starters = [
    async () => ({
      ...(await usher(['--controller'], { env: plane.env })),
      path: `${clientConfig.service.path}?timeout=5s`,
    }),
    () => usher(),
    () => usher([rulesFlag(LABEL_RULE, selective), '--cluster'], { env: plane.env }),
  ];
  const servers = [];
  for (const start of [...starters, ...starters]) {
    const server = await start();
    await until(async () => (await server.post(body, server.path)).status === 200);
    assertLabelled(body, (await server.post(body)).json);
    await load(server, body, 4);
    servers.push(server);
  }
  const turns = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const sums = starters.map(() => 0);
    for (const [index, server] of servers.entries())
      sums[index % starters.length] += (await load(server, body, 1)).rate;
    turns.push(sums);
  }
  await Promise.all(servers.map((server) => server.stop()));
  const versus = (index) => round(median(turns.map((sums) => sums[0] / sums[index])));
  return { 'reviews/s, x serve': versus(1), 'reviews/s, x serve --cluster': versus(2) };
}

export default async function controller() {
  const plane = await controlPlane();
  await plane.define(widgets);
  const install = await installController(plane);
  await applyRuleSet(plane, ruleSet('labels', { name: 'rule-0', match: [widgets.match], ...LABEL_RULE }));
  const rows = await throughputRatios(plane);

  // Each reload renames a rule, and is followed by a write that calls the new revision.
  await applyRuleSet(plane, parse(readFileSync('examples/platform/rules.yaml', 'utf8')));
  for (let reload = 0; reload < RELOADS; reload++) {
    await applyRuleSet(plane, ruleSet('changing', labelRule(`rule-${reload + 1}`)));
    const created = await plane.create('/api/v1/namespaces/default/configmaps?dryRun=All', {
      metadata: { name: 'a' },
    });
    assert.equal(created.metadata.labels[`rule-${reload + 1}`], 'yes');
  }
  const leader = await leaderOf(install);
  for (const replica of install.replicas) {
    const role = replica === leader ? 'leader' : 'other replica';
    rows[`${role}: RSS MiB after ${RELOADS} reloads`] = memoryMiB(replica.child.pid, 'VmRSS');
    rows[`${role}: peak`] = memoryMiB(replica.child.pid, 'VmHWM');
  }

  await plane.must('DELETE', '/apis/kube-usher.dev/v1alpha1/rulesets/platform');
  rows[`${SETS} new sets Ready, ms`] = round(
    await timed(async () => {
      for (let index = 0; index < SETS; index++) await sendRuleSet(plane, teamSet(index));
      for (let index = 0; index < SETS; index++) await untilReason(plane, `team-${index}`);
    }),
    0,
  );
  const times = [];
  for (let version = 1; version <= 21; version++)
    times.push(await timed(() => applyRuleSet(plane, teamSet(version * 4, version))));
  rows[`one of ${SETS} sets Ready, median ms`] = round(median(times), 0);
  rows['the slowest'] = round(Math.max(...times), 0);
  rows[`leader: peak RSS MiB with ${SETS} sets`] = memoryMiB(leader.child.pid, 'VmHWM');
  await install.stop();
  await plane.stop();
  return rows;
}
