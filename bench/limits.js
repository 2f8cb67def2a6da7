import assert from 'node:assert/strict';
import { HARD_VALUES, listOf, nested, reviewWithData } from '../test/support/hard-bodies.js';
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

/** The server has the pod's heap. With MEMORY_CGROUP set to a cgroup's folder, it has that memory limit instead. */
export default async function limits() {
  const flags = [
    rulesFlag(
      LABEL_RULE,
      { normalizeName: {} },
      { selectClass: { refField: 'spec.ref' } },
      { setOnce: { fields: ['spec.data'] } },
      { copyToLabels: { fields: ['spec.text', 'spec.data', { field: 'spec.list[*]', label: 'list.io/' }] } },
    ),
  ];
  const cgroup = process.env.MEMORY_CGROUP;
  const options = cgroup ? { cgroup } : { env: { NODE_OPTIONS: '--max-old-space-size=256' } };
  const holding = (spec, name = 'w', metadata = {}) =>
    JSON.stringify(reviewOf(widgets.object(name, { ...SPEC, ...spec }, metadata)));
  const created = (data) => reviewWithData(data, undefined, SPEC);
  const carriedOver = (ref) => reviewWithData('null', ref).replaceAll('"data"', '"ref"');
  const frozen = (data) => reviewWithData(data, data, SPEC);
  const manyKeys = (count, prefix) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [prefix + index.toString(36), '']));
  const cases = {
    'a 7 MiB review': [1, () => reviewOfSize(7 * MiB)],
    '64 of those at once': [64, () => reviewOfSize(7 * MiB)],
    '8 reviews of 38 MiB': [
      8,
      () =>
        holding({ data: ['<'.repeat(4.4e6)], other: ['€' + '<'.repeat(2.2e6)] }).replaceAll('<', '\\u003c'),
    ],
    '16 bodies of 41 MiB': [16, () => Buffer.alloc(41 * MiB)],
    '1,000 reviews of 60 kB at once': [1000, () => reviewOfSize(60_000)],
    ...Object.fromEntries(
      Object.entries(HARD_VALUES).map(([name, make]) => [
        `16 frozen: ${name}`,
        [16, () => frozen(make()), '/validate'],
      ]),
    ),
    '16 of 13,000,000 empty maps': [16, () => created(listOf('{}', 13_000_000))],
    '16 lists of 3,100,000 to label': [16, () => holding({ list: Array(3_100_000).fill(1) })],
    '16 of 7,700,000 characters to patch in': [16, () => carriedOver(`"€${'x'.repeat(7_700_000)}"`)],
    '380,000 labels to remove': [1, () => holding({}, 'w', { labels: manyKeys(380_000, 'list.io/') })],
    '16 of 560,000 other labels': [16, () => holding({}, 'w', { labels: manyKeys(560_000, 'k') })],
    '400,000 levels of nesting': [1, () => created(nested('[', ']', 400_000))],
    'a name and a value of 1 MiB': [1, () => holding({ text: '-'.repeat(MiB) }, 'É.'.repeat(MiB / 2))],
  };

  const rows = {};
  for (const [name, [count, make, path]] of Object.entries(cases)) {
    const server = await usher(flags, options);
    const body = Buffer.from(make());
    const statuses = {};
    const send = async () => {
      const status = await server.post(body, path).then(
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
