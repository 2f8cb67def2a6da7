import assert from 'node:assert/strict';
import { reviewOf, widgets } from '../test/support/kinds.js';
import {
  LABEL_RULE,
  load,
  memoryMiB,
  reviewOfSize,
  round,
  rulesFlag,
  SPEC,
  timed,
  usher,
} from './harness.js';

const MiB = 2 ** 20;

/** With MEMORY_CGROUP set to a cgroup's folder, the server runs under that group's memory limit. */
export default async function limits() {
  const flags = [
    rulesFlag(
      LABEL_RULE,
      { normalizeName: {} },
      { setOnce: { fields: ['spec.data'] } },
      { copyToLabels: { fields: ['spec.text', { field: 'spec.list[*]', label: 'list.io/' }] } },
    ),
  ];
  const options = { cgroup: process.env.MEMORY_CGROUP };
  const holding = (spec, name = 'w', metadata = {}) =>
    JSON.stringify(reviewOf(widgets.object(name, { ...SPEC, ...spec }, metadata)));
  const withData = (json) => holding({ data: 'DATA' }).replace('"DATA"', json);
  const manyKeys = (count, prefix) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [prefix + index.toString(36), '']));
  const cases = {
    'a 7 MiB review': [1, reviewOfSize(7 * MiB)],
    '64 of those at once': [64, reviewOfSize(7 * MiB)],
    '64 bodies of 32 MiB': [64, Buffer.alloc(32 * MiB)],
    '1,000 reviews of 60 kB at once': [1000, reviewOfSize(60_000)],
    '16 of 990,000 empty maps': [16, withData(`[${'{},'.repeat(990_000)}9007199254740993]`)],
    '16 of 700,000 keys': [16, holding({ data: manyKeys(700_000, 'k') })],
    '16 of 3,900,000 numbers': [16, withData(`[${'0,'.repeat(3_900_000)}9007199254740993]`)],
    '16 of 2,600,000 strings': [16, withData(`[${'"",'.repeat(2_600_000)}9007199254740993]`)],
    '16 of 480,000 large integers': [16, withData(`[${'9007199254740993,'.repeat(480_000)}0]`)],
    '16 of 3,900,000 escapes': [16, withData(`["${'\\n'.repeat(3_900_000)}",9007199254740993]`)],
    '16 lists of 3,900,000 to label': [16, holding({ list: Array(3_900_000).fill(1) })],
    '450,000 labels to remove': [1, holding({}, 'w', { labels: manyKeys(450_000, 'list.io/') })],
    '16 of 600,000 other labels': [16, holding({}, 'w', { labels: manyKeys(600_000, 'k') })],
    '400,000 levels of nesting': [1, withData('['.repeat(400_000) + ']'.repeat(400_000))],
    'a name and a value of 1 MiB': [1, holding({ text: '-'.repeat(MiB) }, 'É.'.repeat(MiB / 2))],
  };

  const rows = {};
  for (const [name, [count, text]] of Object.entries(cases)) {
    const server = await usher(flags, options);
    const body = Buffer.from(text);
    const statuses = {};
    const send = async () => {
      const status = await server.post(body).then(
        (response) => response.status,
        ({ code }) => code,
      );
      statuses[status] = (statuses[status] ?? 0) + 1;
    };
    const ms = await timed(() => Promise.all(Array.from({ length: count }, send)));
    const after = await server.post(reviewOfSize(3600)).catch(() => undefined);
    assert.equal(after?.status, 200, `no answer after ${name}: ${server.output.stderr}`);
    rows[name] = {
      answers: JSON.stringify(statuses),
      ms: round(ms, 0),
      'peak RSS MiB': memoryMiB(server.child.pid, 'VmHWM'),
    };
    await server.stop();
  }

  const unread = await usher(flags, { ...options, reader: 'sleep 35' });
  const { rate } = await load(unread, reviewOfSize(3600), 30);
  rows['30 s of load with stdout unread'] = {
    answers: `${round(rate, 0)} a second`,
    'peak RSS MiB': memoryMiB(unread.child.pid, 'VmHWM'),
  };
  await unread.stop();
  return rows;
}
