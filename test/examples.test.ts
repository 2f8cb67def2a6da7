import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PRESET_NAMES } from '../src/engine/presets.js';
import { loadRules, preset, review } from '../src/index.js';
import { stories, testStories } from './examples-fixtures.js';

test('every sample review has a story', () => {
  expect(readdirSync('examples/reviews').sort()).toEqual(
    Object.keys(stories)
      .map((name) => `${name}.json`)
      .sort(),
  );
});

describe('through the engine', () => {
  testStories(
    async (file) => (await review(loadRules(PRESET_NAMES.map(preset)), readFileSync(file, 'utf8'))).response,
  );
});

test('the example alerts use only metrics that exist', () => {
  const source = ['telemetry', 'webhook']
    .map((folder) => readFileSync(`src/${folder}/metrics.ts`, 'utf8'))
    .join('');
  const used = readFileSync('examples/alerts.yaml', 'utf8').match(/kube_usher_\w+/g);
  for (const name of used) expect(source).toContain(`'${name.replace(/_bucket$/, '')}'`);
});
