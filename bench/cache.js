import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { pino } from 'pino';
import { loadClusters } from '../dist/cluster/kubeconfig/clusters.js';
import { startLiveLookups } from '../dist/webhook/lookups/live-lookups.js';
import { loadRules, review } from '../dist/index.js';
import { reviewOf, rulesText, widgetClasses, widgets } from '../test/support/kinds.js';
import { until } from '../test/support/processes.js';
import {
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
import { populate } from './populate.js';

const CLASSES = 10_000;
const CLASS_RULE = { selectClass: { classes: [widgetClasses.match] } };

function heapMB() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 1e6;
}

async function peakUnderLoad(plane) {
  const gadgets = { ...CLASS_RULE, match: [{ group: 'example.com', kind: 'Gadget', resource: 'gadgets' }] };
  const server = await usher([rulesFlag(LABEL_RULE, gadgets), '--cluster'], { env: plane.env });
  await load(server, reviewOfSize(3600), 20);
  const peak = memoryMiB(server.child.pid, 'VmHWM');
  await server.stop();
  return peak;
}

/** Each iteration relabels a class so that it ranks first, waits for the watch event, and times one review. */
async function picksAfterChanges(plane, ruleSet, lookups) {
  const heardAt = () =>
    performance.now() -
    lookups.cacheStats().find(({ resource }) => resource.startsWith('widgetclasses')).ageSeconds * 1000;
  const times = [];
  for (let turn = 0; turn < 100; turn++) {
    const name = `class-${Math.floor(Math.random() * CLASSES)}`;
    const labels = { tier: 't0', turn: `n${turn}` };
    const annotations = { 'kube-usher.dev/class-weight': String(CLASSES + turn) };
    const sentAt = performance.now();
    await plane.must('PATCH', widgetClasses.path(name), { metadata: { labels, annotations } }, 'merge');
    // Reading the list here would do part of the class selection outside the timed section.
    await until(() => heardAt() > sentAt);
    const body = JSON.stringify(
      reviewOf(widgets.object('claim', { classSelector: { matchLabels: labels } })),
    );
    let reply;
    times.push(await timed(async () => (reply = await review(ruleSet, body, { lookups }))));
    assert.match(reply.response.warnings[0], new RegExp(`"${name}"`));
  }
  return {
    'pick ms, the first after a class changes': round(median(times)),
    'pick ms, the first after a class changes, 90th percentile': round(times.toSorted((a, b) => a - b)[89]),
  };
}

export default async function cache() {
  const plane = await controlPlane();
  await plane.define(widgetClasses);
  const aClass = (index) =>
    widgetClasses.object(
      `class-${index}`,
      { template: 'x'.repeat(500) },
      {
        labels: { id: `c${index}`, tier: `t${index % 5}`, region: `r${index % 20}` },
        annotations: { 'kube-usher.dev/class-weight': String(index), note: 'x'.repeat(500) },
      },
    );
  await populate(plane, widgetClasses.path(), 0, 100, aClass);
  const rows = { 'peak RSS MiB under load, --cluster, 100 classes': await peakUnderLoad(plane) };
  await populate(plane, widgetClasses.path(), 100, CLASSES, aClass);
  rows['peak RSS MiB under load, --cluster, 10,000 classes'] = await peakUnderLoad(plane);

  const ruleSet = loadRules([{ name: 'rules', text: rulesText(CLASS_RULE) }]);
  const client = loadClusters(plane.env.KUBECONFIG).client({ requestTimeout: 15_000 });
  const before = heapMB();
  const stop = new AbortController();
  const lookups = startLiveLookups({
    client,
    watches: ruleSet.watches(),
    logger: pino({ level: 'silent' }),
    signal: stop.signal,
  });
  await until(lookups.isReady);

  const byLabel = (id) => ({ matchLabels: { id } });
  const byExpression = (id) => ({ matchExpressions: [{ key: 'id', operator: 'In', values: [id, 'none'] }] });
  const picks = {
    'pick ms, a random class by label': [1000, () => Math.floor(Math.random() * CLASSES), byLabel],
    'pick ms, the last class by expression': [1000, () => 0, byExpression],
    'miss ms, with its live check': [10, () => undefined, byLabel],
  };
  for (const [name, [count, choose, selector]] of Object.entries(picks)) {
    const times = [];
    while (times.length < count) {
      const index = choose();
      const body = JSON.stringify(
        reviewOf(widgets.object('claim', { classSelector: selector(`c${index}`) })),
      );
      let reply;
      times.push(await timed(async () => (reply = await review(ruleSet, body, { lookups }))));
      assert.match(
        reply.response.warnings[0],
        index === undefined ? /matches no class/ : new RegExp(`"class-${index}"`),
      );
    }
    rows[name] = round(median(times));
  }
  Object.assign(rows, await picksAfterChanges(plane, ruleSet, lookups));
  rows['cache MB'] = round(heapMB() - before, 1);
  stop.abort();
  await plane.stop();
  return rows;
}
