import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { configMapsIn } from '../../support/index-process.js';
import { run, succeed } from '../../support/processes.js';
import { postgres, suitePostgres } from '../../support/stores.js';

describe.skipIf(!postgres)('PostgreSQL', () => {
  const server = suitePostgres();

  describeWithCluster('with --retain 0', (plane) => {
    test('keeps deleted text in its files and statistics, until the statements in the docs run', async () => {
      const { url, sql } = await server.database();
      const collect = () => succeed(plane.cli(['index', 'cm', '--once', '--retain=0', `--db=${url}`]));
      const asOwner = (input) => run(postgres.psql, ['-Xq', url], { input });
      const password = `pw${randomBytes(8).toString('hex')}`;
      async function placesOfPassword() {
        await sql('CHECKPOINT');
        const [{ folder }] = await sql(`SELECT current_setting('data_directory') || '/base/' || oid AS folder
          FROM pg_database WHERE datname = current_database()`);
        const texts = {
          files: readdirSync(folder)
            .map((name) => readFileSync(join(folder, name), 'latin1'))
            .join(),
          statistics: JSON.stringify(
            await sql("SELECT s::text FROM pg_stats s WHERE schemaname = 'kube_usher'"),
          ),
          dump: await succeed(run(postgres.pg_dump, ['--schema=kube_usher', url])),
        };
        return Object.keys(texts).filter((place) => texts[place].includes(password));
      }

      const maps = await configMapsIn(plane, 'shop', 'other');
      await maps.create('login', { password });
      await collect();
      await asOwner('ANALYZE kube_usher.objects');
      expect(await placesOfPassword()).toEqual(['files', 'statistics', 'dump']);

      await maps.remove('login');
      await collect();
      await asOwner('VACUUM kube_usher.objects');
      expect(await placesOfPassword()).toEqual(['files', 'statistics']);

      const [, statements] = /```sql\n(VACUUM[^`]*)/.exec(readFileSync('docs/search-postgresql.md', 'utf8'));
      expect(await asOwner(statements)).toMatchObject({ code: 0, stderr: '' });
      expect(await placesOfPassword()).toEqual([]);
    });
  });
});
