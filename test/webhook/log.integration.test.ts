import { afterAll, beforeAll, expect, test } from 'vitest';
import { reviewOf, widgetClasses } from '../support/kinds.js';
import { rulesFlag, scratchFile, startServer, until } from '../support/processes.js';
import { MARK, stories } from './log-fixtures.js';

let server;
beforeAll(async () => {
  const annotations = { 'kube-usher.dev/default-class-selector': `tier=${MARK}` };
  const items = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { team: MARK }, annotations } },
    widgetClasses.object(MARK, {}, { labels: { tier: MARK } }),
  ];
  server = await startServer([
    '--log-level=debug',
    `--objects=${scratchFile(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }))}`,
    rulesFlag(
      ...stories.map(({ rule, id, kind }) => ({
        ...rule,
        name: id,
        match: [{ ...kind.match, podTemplate: 'spec.template' }],
      })),
    ),
  ]);
});
afterAll(() => server.stop());

async function lineOf({ id, kind, name = 'a', spec = {}, old, metadata, request, phase = 'mutate' }) {
  const objectWith = (content) => kind.object(name, content, { namespace: 'shop', ...metadata });
  await server.post(`/${phase}`, reviewOf(objectWith(spec), old && objectWith(old), { uid: id, ...request }));
  return until(() => server.reviews().find(({ uid }) => uid === id));
}

test.each(stories)('$id logs its paths or its reason, and no value', async (story) => {
  const { id, paths, reason } = story;
  const line = await lineOf(story);
  expect(Object.keys(line.rules)).toEqual([id]);
  expect({ paths: line.paths, reason: line.reason }).toEqual({
    paths,
    reason: typeof reason === 'string' ? `${id}: ${reason}` : reason,
  });
  expect(server.output.stdout + server.output.stderr).not.toContain(MARK);
});

test('the line says who wrote, briefly and as text, and whether it was a dry run', async () => {
  const userInfo = { username: `\u009b${'u'.repeat(9000)}`, groups: [MARK], extra: { token: [MARK] } };
  const line = await lineOf({ ...stories[0], id: 'dry', request: { dryRun: true, userInfo } });
  expect(line).toMatchObject({ dryRun: true, user: `\\u009b${'u'.repeat(252)}...` });
  expect(JSON.stringify(line)).not.toContain(MARK);
  expect(await lineOf({ ...stories[0], id: 'wet' })).toMatchObject({ dryRun: false });
});
