import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { InputError } from '../../../src/base/errors.js';
import { openStoreToRead } from '../../../src/search/store/open-store.js';
import { programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { seededRandom } from '../../support/differential/seeded-random.js';
import { parseExact, stringifyExact } from '../../support/differential/exact-json.js';
import { widgetClasses, widgets } from '../../support/kinds.js';
import { plainRow, plainSearch } from '../../support/plain-search.js';
import { cli, succeed } from '../../support/processes.js';
import {
  NAMESPACES,
  parametersOf,
  randomObject,
  randomQuery,
  randomSelector,
} from '../../support/random-searches.js';
import { allPagesFrom, pageFrom } from '../../support/stored-index.js';
import { newDatabase, newFile, postgres, suitePostgres } from '../../support/stores.js';

const SEED = process.env.SEED ?? '1';
const KINDS = { Widget: widgets, WidgetClass: widgetClasses };
const pathOf = ({ kind, metadata }) => KINDS[kind].path(metadata.name, metadata.namespace);

/** Reduces `deletedAt` to a boolean, since each store noticed the deletion at a different time. */
const timeless = (pages) =>
  pages.map((page) => ({
    ...page,
    items: page.items.map((item) => ({ ...item, deletedAt: !!item.deletedAt })),
  }));

describe.skipIf(!programs || !postgres)(
  'search on both stores, against a plain filter over what kubectl gets from two clusters',
  () => {
    const planes = {};
    const server = suitePostgres();
    let stores, store, live, deleted;

    async function fill(cluster) {
      const plane = (planes[cluster] = await startControlPlane(programs));
      const random = seededRandom(SEED, cluster);
      await plane.define(widgets, widgetClasses);
      for (const namespace of NAMESPACES.slice(1)) await plane.createNamespace(namespace);
      const later = [];
      for (const [kind, namespace] of [[widgetClasses], ...NAMESPACES.map((name) => [widgets, name])]) {
        for (let index = 0; index < 20; index++) {
          const object = randomObject(random, kind, `${random.pick(['web', 'web-a', 'web.a'])}${index}`);
          await plane.create(kind.path('', namespace), stringifyExact(object));
          const path = kind.path(object.metadata.name, namespace);
          if (object.metadata.finalizers && random.chance(0.5)) later.push(['DELETE', path]);
          else if (random.chance(0.3)) later.push(['PATCH', path, { spec: { patched: true } }, 'merge']);
        }
        // Times are in whole seconds, and must differ for the sorts to.
        await sleep(400);
      }
      for (const write of later) await plane.must(...write);
    }

    async function listed() {
      const rowsOf = async ([cluster, plane]) => {
        const args = ['get', 'widgets,widgetclasses', '-A', '-ojson', '--show-managed-fields'];
        return parseExact(await succeed(plane.kubectl(args))).items.map((object) =>
          plainRow(cluster, KINDS[object.kind].crd.metadata.name, object),
        );
      };
      return (await Promise.all(Object.entries(planes).map(rowsOf))).flat();
    }

    beforeAll(async () => {
      await Promise.all(['eu', 'us'].map(fill));
      const locations = [await newFile(), (await newDatabase(server)).url];
      const kubeconfigs = Object.entries(planes).map(([name, plane]) =>
        plane.kubeconfigFor(plane.tokens.admin, name),
      );
      const args = ['index', 'widgets', 'widgetclasses', '--all-contexts', '--once'];
      const env = { KUBECONFIG: kubeconfigs.join(delimiter) };
      const collect = () =>
        Promise.all(locations.map((db) => succeed(cli([...args, `--db=${db}`], { env }))));
      await collect();
      deleted = (await listed()).filter(
        ({ object }, index) => index % 4 === 0 && !object.metadata.finalizers,
      );
      for (const { cluster, object } of deleted) await planes[cluster].must('DELETE', pathOf(object));
      await collect();
      live = await listed();
      // Loading SQLite's driver blocks this process, which must not count against PostgreSQL's connect timeout.
      stores = [await openStoreToRead(locations[0]), await openStoreToRead(locations[1])];
      [store] = stores;
    }, 240_000);
    afterAll(() =>
      Promise.all([
        ...(stores ?? []).map((each) => each.close()),
        ...Object.values(planes).map((plane) => plane.stop()),
      ]),
    );

    it.each([
      ['live', 700],
      ['deleted', 150],
    ])('finds, orders, pages and counts %s objects alike', async (which, rounds) => {
      const isDeleted = which === 'deleted';
      const rows = isDeleted ? deleted : live;
      let telling = 0;
      for (let round = 0; round < rounds; round++) {
        const query = randomQuery(seededRandom(SEED, which, round), rows);
        // Only the index knows when it found an object gone.
        if (isDeleted && query.sort === 'changed') query.sort = 'age';
        const parameters = [...parametersOf(query), ['deleted', isDeleted]];
        const { matches, facets } = plainSearch(rows, query);
        const [pages, postgresPages] = await Promise.all(
          stores.map((each) => allPagesFrom(each, parameters)),
        );
        const found = pages.flatMap(({ items }) => items);
        const about = JSON.stringify(parameters);
        expect(
          found.map(({ object }) => object.metadata.uid),
          about,
        ).toEqual(matches.map(({ uid }) => uid));
        expect(timeless(postgresPages), about).toEqual(timeless(pages));
        expect(pages.length, about).toBe(Math.max(1, Math.ceil(matches.length / query.limit)));
        for (const page of pages) expect([page.facets, page.stale], about).toEqual([facets, []]);
        if (query.terms.length > 0 && matches.length > 0 && matches.length < rows.length) telling++;
      }
      expect(telling).toBeGreaterThan(rounds / 6);
    });

    it('gives each object whole, with its status and exact integers', async () => {
      for (const [rows, deletedAt] of [
        [live, null],
        [deleted, expect.stringMatching(/^[\d-]{10}T[\d:]{8}Z$/)],
      ]) {
        const { items } = await pageFrom(store, { limit: 1000, deleted: rows === deleted });
        const { matches } = plainSearch(rows, { terms: [], filters: [], sort: 'name', facets: [] });
        expect(items).toEqual(
          matches.map(({ cluster, resource, status, object }) => ({
            cluster,
            resource,
            status,
            deletedAt,
            object,
          })),
        );
      }
      expect(new Set(live.map(({ status }) => status)).size).toBe(5);
    });

    it.each(['wg', 'Widget', 'widgets', 'widgets.v1.example.com'])(
      'takes the resource as %s',
      async (resource) => {
        const count = live.filter(({ object }) => object.kind === 'Widget').length;
        const { facets } = await pageFrom(store, { resource, facet: 'resource' });
        expect(facets).toEqual({ resource: { 'widgets.example.com': count } });
      },
    );

    it('accepts, refuses and applies a label selector as the API server does', async () => {
      const uids = (objects) => objects.map(({ metadata }) => metadata.uid).sort();
      const disagreements = [];
      const verdicts = { accepted: 0, refused: 0 };
      for (let round = 0; round < 500; round++) {
        const labelSelector = randomSelector(seededRandom(SEED, 'selector', round));
        const theirs = await planes.eu.send(
          'GET',
          `${widgetClasses.path()}?${new URLSearchParams({ labelSelector })}`,
        );
        const ours = await pageFrom(stores[round % 2], {
          labelSelector,
          cluster: 'eu',
          resource: 'widgetclasses',
        }).then(
          ({ items }) => uids(items.map(({ object }) => object)).join(),
          (error) => (error instanceof InputError ? 400 : error),
        );
        if (ours !== (theirs.status === 200 ? uids(theirs.json.items).join() : theirs.status))
          disagreements.push(`${JSON.stringify(labelSelector)} got ${theirs.status} from the API server`);
        verdicts[theirs.status === 200 ? 'accepted' : 'refused']++;
      }
      expect(disagreements).toEqual([]);
      expect(Math.min(...Object.values(verdicts))).toBeGreaterThan(50);
    });
  },
);
