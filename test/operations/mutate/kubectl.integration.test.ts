import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseJson } from '../../../src/base/json-text.js';
import { readObjects } from '../../../src/kubernetes/manifests.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { rulesText, widgetClasses, widgets } from '../../support/kinds.js';
import { scratchFile, startServer, succeed } from '../../support/processes.js';

const SCALARS = [
  ...['0X1F', '1e1_0', '0_x1', '+_1', '0b-1', '1e+_3'].map((text) => `"${text}"`),
  ...['0085', '2028', '2029', '007f', '009f', 'ffff'].map((code) => `"x\\u${code} y"`),
  '!!binary aGk=',
  '!!timestamp 2001-01-01',
  'yes',
  'y',
  'On',
  'NO',
  'oFF',
  '~',
  'Null',
  '""',
  '0755',
  '089',
  '0o17',
  '0x1F',
  '0b11',
  '-0b11',
  '0b7',
  '1_000',
  '+5',
  '-0',
  '1e3',
  '1E-2',
  '1.10',
  '1.',
  '.5',
  '-.5',
  '1e999',
  '1.2.3',
  '2023-08-18',
  '2001-12-14T21:59:43Z',
  '12:30',
  '9007199254740993',
  '-9223372036854775808',
  '1e21',
  '!!str 5',
  '!!int "5"',
  '!!float 5',
  '100Mi',
  "'it''s'",
  '"\\u00e9"',
  '>-\n    folded\n    text',
  '|\n    kept',
  '[a]',
  '{on: 1, 2: b}',
];

describeWithCluster('mutate against the webhook', (plane) => {
  let server;
  let flags;
  beforeAll(async () => {
    const rules = rulesText(
      {
        copyToLabels: {
          fields: [
            'spec.value',
            'spec.cluster',
            'spec.classRef.name',
            { field: 'spec.value[*]', label: 'each.example.com/' },
          ],
        },
      },
      { normalizeName: { suffixFrom: 'spec.value' } },
      { fillFromOwner: { field: 'spec.cluster', owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' } } },
      { selectClass: { classes: [widgetClasses.match], defaultSelector: { tier: 'a' } } },
    );
    await plane.define(widgets, widgetClasses);
    await plane.create(widgetClasses.path(), widgetClasses.object('small', {}, { labels: { tier: 'a' } }));
    const ruleFlags = [`--rules=${scratchFile(rules)}`];
    flags = [
      ...ruleFlags,
      `--objects=${scratchFile(await succeed(plane.kubectl(['get', 'widgetclasses,namespaces', '-oyaml'])))}`,
    ];
    server = await startServer([...ruleFlags, '--cluster'], { env: plane.env });
    await plane.register(server, ruleFlags);
  });
  afterAll(() => server?.stop());

  test('what it prints is what kubectl and the webhook store, and admission then changes nothing', async () => {
    const head = (index, namespace = 'default') =>
      `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: Widget ${index}\n  namespace: ${namespace}\n  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1, kind: Cluster, name: c, uid: u}]\n`;
    const input = [
      ...SCALARS.map((scalar, index) => `${head(index)}spec:\n  value: ${scalar}\n`),
      `${head('merged')}spec:\n  one: &one {value: first, a: 1}\n  two: &two {value: second, b: 2}\n  a: overridden\n  <<: [*one, *two]\n  b: mine\n`,
      `${head(0, 'kube-system').replace('Widget 0', 'system')}spec: {value: x}\n`,
    ].join('---\n');
    const essence = ({ metadata: { name, labels, annotations }, spec }) => ({
      name,
      labels,
      annotations,
      spec,
    });
    const stored = async (text) => {
      const output = await succeed(plane.kubectl(['create', '--dry-run=server', '-ojson', '-f', '-'], text));
      return output.split(/(?<=^\}\n)/m).map((one) => essence(parseJson(one)));
    };

    const printed = await succeed(plane.cli(['mutate', '-', ...flags], { input }));
    const expected = await stored(input);
    expect(expected).toHaveLength(SCALARS.length + 2);
    expect(readObjects([{ name: 'printed', text: printed }]).map(essence)).toEqual(expected);
    expect(await stored(printed)).toEqual(expected);
    expect(await stored(await succeed(plane.cli(['mutate', '-', '-oyaml', ...flags], { input })))).toEqual(
      expected,
    );
  });
});
