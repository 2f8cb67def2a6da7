import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { CLI, run, rulesFlag, scratch } from '../test/support/processes.js';
import { median, round } from './harness.js';

const TURNS = 3;
const LIST_MIB = [1, 4, 8, 15];
const FILES = 1000;
const LABEL = 'example.com/tier';
const RULE = {
  match: [{ group: '', kind: 'ConfigMap', resource: 'configmaps' }],
  copyToLabels: { fields: [{ field: 'data.tier', label: LABEL }] },
};
/** Preloaded into the command, so that it reports its own peak memory. */
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(`peak ${process.resourceUsage().maxRSS}`))';

const configMap = (index) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: `shop-${String(index).padStart(6, '0')}`, namespace: 'shop', labels: { app: 'shop' } },
  data: { tier: 'gold', url: 'https://shop.example.com/api', replicas: '3', motd: 'Open all day' },
});

function listText(format, count) {
  const list = {
    apiVersion: 'v1',
    kind: 'List',
    items: Array.from({ length: count }, (_, index) => configMap(index)),
  };
  return format === 'json' ? `${JSON.stringify(list, null, 2)}\n` : stringify(list);
}

/** The median of several runs over fresh copies of the files, in which every object must change. */
async function measure(files, objects, mode) {
  const turns = [];
  while (turns.length < TURNS) {
    const cwd = scratch(files);
    const args = [`--import=${REPORT_PEAK}`, CLI, 'mutate', rulesFlag(RULE), mode, '.'];
    const start = performance.now();
    const { code, stdout, stderr } = await run(process.execPath, args, { cwd });
    turns.push({
      seconds: (performance.now() - start) / 1000,
      peak: Number(/^peak (\d+)/m.exec(stderr)?.[1]),
    });
    assert.equal(code, mode === '--check' ? 1 : 0, stderr);
    const written = Object.keys(files).map((name) => readFileSync(join(cwd, name), 'utf8'));
    assert.equal(
      (mode === '--check' ? stdout.split('\n') : written.join('').split(LABEL)).length - 1,
      objects,
    );
  }
  return {
    objects,
    seconds: round(median(turns.map(({ seconds }) => seconds))),
    'peak RSS MiB': round(median(turns.map(({ peak }) => peak)) / 1024, 0),
  };
}

/** The whole command, on many ordinary files and on one List at several sizes. */
export default async function mutate() {
  const rows = {};
  const files = Object.fromEntries(
    Array.from({ length: FILES }, (_, index) => [
      `app-${index % 100}/${index}.yaml`,
      stringify(configMap(index)),
    ]),
  );
  for (const mode of ['--check', '-i']) rows[`${FILES} files, ${mode}`] = await measure(files, FILES, mode);
  for (const format of ['yaml', 'json']) {
    const itemBytes = listText(format, 2).length - listText(format, 1).length;
    for (const size of LIST_MIB) {
      const count = Math.floor((size * 2 ** 20) / itemBytes);
      rows[`${size} MiB List, ${format}, -i`] = await measure(
        { [`list.${format}`]: listText(format, count) },
        count,
        '-i',
      );
    }
  }
  return rows;
}
