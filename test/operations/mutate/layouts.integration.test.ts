import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { programs } from '../../support/cluster-suite.js';
import { seededRandom } from '../../support/differential/seeded-random.js';
import { widgets } from '../../support/kinds.js';
import { cli, rulesFlag, run, scratch, succeed } from '../../support/processes.js';
import { print, randomStyle } from '../../support/random-layouts.js';

const flag = rulesFlag(
  { setFields: { fields: [{ field: 'spec.ports[*].protocol', value: 'TCP' }] } },
  { copyToLabels: { fields: [{ field: 'spec.tier', label: 'example.com/tier' }] } },
);

const cases = Array.from({ length: 300 }, (_, seed) => {
  const random = seededRandom('mutate', seed);
  const labels = random.pick([undefined, { name: 'shop' }]);
  const ports = [{ name: 'http' }, { name: 'echo', protocol: 'UDP' }];
  // The selector can be an alias of the labels, and must not follow them.
  const spec = {
    tier: 'gold',
    selector: { name: 'shop' },
    note: 'some folded words\n',
    place: 'café',
    ports,
  };
  const object = widgets.object(`w${seed}`, spec, labels && { labels });
  const style = randomStyle(random);
  const printed = print(object, style, random);
  const name = `${String(seed).padStart(3, '0')}.${style.isJson ? 'json' : 'yaml'}`;
  return { ...printed, name, object, style, mark: random.pick(['', '\ufeff']) };
});

let folder;
beforeAll(async () => {
  folder = scratch(Object.fromEntries(cases.map(({ name, mark, text }) => [name, mark + text])));
  await succeed(cli(['mutate', flag, '-i', folder]));
});

test('mutate -i adds to files of any layout, and loses no byte of a line that it need not touch', async () => {
  expect(await cli(['mutate', flag, '--check', folder])).toMatchObject({ code: 0, stdout: '' });

  for (const { name, mark, lines, spans, style } of cases) {
    const result = readFileSync(join(folder, name), 'utf8');
    expect([result.startsWith('\ufeff'), result.endsWith('\n')], result).toEqual([
      mark !== '',
      style.hasFinalBreak,
    ]);
    // Two kinds of line may change. The last line of a flow map that grows gains a comma, and an alias becomes a copy.
    const isInGrowingMap = ({ path }) => /^(metadata(,labels)?|spec,ports,0),[^,]+$/.test(path.join());
    const atStake = [...spans.values()].filter(
      (span) => span.alias || (span.isInFlow && isInGrowingMap(span)),
    );
    const written = result.slice(mark.length).split(style.lineBreak);
    let at = 0;
    for (const line of lines.filter((_line, index) => !atStake.some(({ last }) => last === index))) {
      at = written.indexOf(line, at) + 1;
      expect(at, `${JSON.stringify(line)} is lost from\n${result}`).toBeGreaterThan(0);
    }
  }
});

test.skipIf(!programs)('kubectl reads the intended object from each of those files', async () => {
  const output = await succeed(
    run(programs.kubectl, ['label', '--local', '-f', folder, '-ojson', 'absent-']),
  );
  expect(output.split(/(?<=^\}\n)/m).map((text) => JSON.parse(text))).toEqual(
    cases.map(({ object: { metadata, spec, ...type } }) => ({
      ...type,
      metadata: { ...metadata, labels: { ...metadata.labels, 'example.com/tier': 'gold' } },
      spec: { ...spec, ports: [{ name: 'http', protocol: 'TCP' }, spec.ports[1]] },
    })),
  );
});

test('of a repeated key the last counts, with a warning', async () => {
  const input =
    'apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec:\n  tier: tin\n  tier: gold\n';
  expect(await cli(['mutate', flag, '-'], { input })).toMatchObject({
    code: 0,
    stdout: input.replace('{name: w}', '{name: w, labels: {example.com/tier: gold}}'),
    stderr: 'warning: stdin:6: the key "tier" is given twice; the last one counts\n',
  });
});
