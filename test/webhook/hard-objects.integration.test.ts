import { afterAll, beforeAll, expect, test } from 'vitest';
import { deepEqual } from '../../src/base/json.js';
import { parseJson } from '../../src/base/json-text.js';
import { readObjects } from '../../src/kubernetes/manifests.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { HARD_VALUES, listOf, nested, STORED_BYTES } from '../support/hard-bodies.js';
import { rulesText, widgets } from '../support/kinds.js';
import { NUMBER_PAIRS } from '../support/number-pairs.js';
import { scratchFile, startServer, succeed } from '../support/processes.js';

const POD_TEMPLATES = '/api/v1/namespaces/default/podtemplates';
const REVISIONS = '/apis/apps/v1/namespaces/default/controllerrevisions';
const match = [
  widgets.match,
  { group: '', kind: 'PodTemplate', resource: 'podtemplates' },
  { group: 'apps', kind: 'ControllerRevision', resource: 'controllerrevisions' },
];

describeWithCluster('hard objects that a real API server stores', (plane) => {
  let server;
  beforeAll(async () => {
    const rules = rulesText(
      { match, copyToLabels: { fields: [{ field: 'metadata.annotations.step', label: 'step' }] } },
      { match, setOnce: { fields: ['spec.data', 'spec.guard', 'template.spec.containers', 'data'] } },
    );
    const flags = [`--rules=${scratchFile(rules)}`];
    [server] = await Promise.all([
      startServer(flags, { env: { NODE_OPTIONS: '--max-old-space-size=256' } }),
      plane.define(widgets),
    ]);
    await plane.register(server, flags);
  });
  afterAll(() => server?.stop());

  let objects = 0;
  const metadata = (name) => `"metadata":{"name":"${name}","annotations":{"step":"created"}}`;
  const widget = (name, spec) =>
    `{"apiVersion":"example.com/v1","kind":"Widget",${metadata(name)},"spec":${spec}}`;
  const podTemplate = (name, spec) => `{${metadata(name)},"template":{"spec":{${spec}}}}`;
  const container = (rest = '') => `"containers":[{"name":"a","image":"a"${rest}}]`;

  /** The label proves that each write went through the webhook. */
  async function createAndUpdate(path, bodyFor) {
    const name = `o${objects++}`;
    const created = await plane.create(path, bodyFor(name));
    const patch = { metadata: { annotations: { step: 'updated' } } };
    const updated = await plane.must('PATCH', `${path}/${name}`, patch, 'merge');
    expect([created.metadata.labels, updated.metadata.labels]).toEqual([
      { step: 'created' },
      { step: 'updated' },
    ]);
  }

  test.each([
    ['520,000 empty maps', () => listOf('{}', 520_000)],
    ['brackets in a string', HARD_VALUES['brackets in a string']],
    ['large integers', HARD_VALUES['large integers']],
    ['the largest doubles', () => '[1e308,-1.7976931348623157e308,5e-324]'],
    ['lists as deep as it takes', () => nested('[', ']', 9998)],
    ['deep maps, which managedFields repeats', () => nested('{"a":', '}', 1000)],
  ])('a custom resource of %s', async (_name, data) => {
    await createAndUpdate(widgets.path(), (name) => widget(name, `{"data":${data()}}`));
  });

  test('it takes nothing deeper, and no number beyond a double', async () => {
    for (const data of [nested('[', ']', 9999), '1e309']) {
      const { status, text } = await plane.send(
        'POST',
        widgets.path(),
        widget('refused', `{"data":${data}}`),
      );
      expect([status, text]).toEqual([400, expect.not.stringContaining('webhook')]);
    }
  });

  test('a built-in kind full of <, which is one byte in storage and six in a review', async () => {
    await createAndUpdate(POD_TEMPLATES, (name) =>
      podTemplate(name, container(`,"args":["${'<'.repeat(STORED_BYTES)}"]`)),
    );
  });

  test('a key full of <, which managedFields repeats', async () => {
    const volume = { name: 'v', flexVolume: { driver: 'a', options: { ['<'.repeat(STORED_BYTES)]: '' } } };
    await createAndUpdate(POD_TEMPLATES, (name) =>
      podTemplate(name, `${container()},"volumes":[${JSON.stringify(volume)}]`),
    );
  });

  test('it stores no more than 2 MiB, whatever etcd would take', async () => {
    const body = podTemplate('refused', container(`,"args":["${'<'.repeat(2 ** 21)}"]`));
    expect((await plane.send('POST', POD_TEMPLATES, body)).text).toMatch(
      /larger than max \(\d+ vs. 2097152\)/,
    );
  });

  test('raw JSON that is not UTF-8', async () => {
    const revision = Buffer.from(`{${metadata('latin')},"revision":1,"data":{"a":"\xff"}}`, 'latin1');
    const created = await succeed(plane.kubectl(['create', '--raw', REVISIONS, '-f', scratchFile(revision)]));
    expect(JSON.parse(created).metadata.labels).toEqual({ step: 'created' });
  });

  test('numbers in YAML are read as the values that kubectl stores', async () => {
    const spellings = [
      ...NUMBER_PAIRS.flatMap((pair) => pair.slice(0, 2)),
      ...['0xFFFFFFFFFFFFFFFF', '+0xFFFFFFFFFFFFFFFF', '0x10000000000000000', '01777777777777777777777'],
    ];
    const text = `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: yaml}\nspec: {data: [${spellings.join(', ')}]}`;
    const [read] = readObjects([{ name: 'widget', text }]);
    const stored = parseJson(await succeed(plane.kubectl(['create', '-ojson', '-f', '-'], text)));
    expect(spellings.filter((_, at) => !deepEqual(read.spec.data[at], stored.spec.data[at]))).toEqual([]);
  });

  test.each(NUMBER_PAIRS)('%s and %s are stored as the same value: %s', async (left, right, same) => {
    const name = `o${objects++}`;
    await plane.create(
      widgets.path(),
      widget(name, `{"data":${left},"guard":1,"left":${left},"right":${right}}`),
    );
    const { text } = await plane.send('GET', widgets.path(name));
    const stored = (key) => new RegExp(`"${key}":([^,}]+)`).exec(text)[1];
    expect(stored('left') === stored('right')).toBe(same);

    // The guard changes too, so the webhook is called whatever its condition makes of the numbers.
    const { details } = (await plane.merge(widgets.path(name), `{"spec":{"data":${right},"guard":2}}`)).json;
    expect(details.causes.map(({ field }) => field)).toEqual(
      same ? ['spec.guard'] : ['spec.data', 'spec.guard'],
    );
  });
});
