import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { loadRules, review } from '../dist/index.js';
import { HARD_VALUES, reviewWithData } from '../test/support/hard-bodies.js';
import { rulesText } from '../test/support/kinds.js';
import { median, round } from './harness.js';

const TURNS = 5;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

async function cpuMs(action) {
  collectGarbage();
  const before = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Times a full review of each worst-case body, and JSON.parse of the same text for comparison. */
export default async function parsing() {
  const freezing = (field) =>
    loadRules([{ name: 'rules', text: rulesText({ setOnce: { fields: [field] } }) }]);
  const [other, data] = [freezing('spec.size'), freezing('spec.data')];
  const rows = {};
  for (const [name, make] of Object.entries(HARD_VALUES)) {
    const body = Buffer.from(reviewWithData(make(), make(), { size: 's' })).toString();
    const allowedBy = async (ruleSet) => assert.ok((await review(ruleSet, body)).response.allowed);
    const turns = [];
    while (turns.length < TURNS) {
      turns.push({
        floor: await cpuMs(() => JSON.parse(body)),
        unread: await cpuMs(() => allowedBy(other)),
        frozen: await cpuMs(() => allowedBy(data)),
      });
    }
    const ms = (key) => round(median(turns.map((turn) => turn[key])), 0);
    const ratio = (key) => round(median(turns.map((turn) => turn[key] / turn.floor)), 1);
    rows[name] = {
      MiB: round(body.length / 2 ** 20, 1),
      'JSON.parse ms': ms('floor'),
      'unread ms': ms('unread'),
      'unread x': ratio('unread'),
      'frozen ms': ms('frozen'),
      'frozen x': ratio('frozen'),
    };
  }
  return rows;
}
