import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../src/base/errors.js';
import { loadClusters } from '../../src/cluster/kubeconfig/clusters.js';
import { listAndWatch } from '../../src/cluster/list-and-watch.js';
import { describeWithCluster } from '../support/cluster-suite.js';

const timing = {
  initialBackoffMs: 10,
  maxBackoffMs: 100,
  absentPollIntervalMs: 50,
  minWatchTimeoutMs: 60_000,
  watchGraceMs: 1000,
};

describeWithCluster('the client, and list-and-watch', (plane) => {
  const connect = (options) =>
    loadClusters(plane.env.KUBECONFIG).client({ requestTimeout: 30_000, ...options });
  const pathOf = (namespace) => `/api/v1/namespaces/${namespace}/configmaps`;
  beforeAll(async () => {
    for (const namespace of ['whole', 'slow', 'failing', 'stopped', 'away', 'compacted']) {
      await plane.createNamespace(namespace);
      for (const name of ['a', 'b', 'c'])
        await plane.create(pathOf(namespace), { metadata: { name }, data: { of: name } });
    }
  });

  /** Lists and watches a namespace's ConfigMaps, two to a page, and records each call of the handler. */
  function follow(namespace, onPage = () => {}, lastSeenVersion = undefined) {
    const [calls, objects, stop, client] = [[], [], new AbortController(), connect()];
    const reads = vi.spyOn(client, 'getUpTo');
    const handler = {
      resolveCollection: async () => ({
        path: pathOf(namespace),
        query: { limit: '2' },
        type: { apiVersion: 'v1', kind: 'ConfigMap' },
      }),
      beginList: () => ({
        async add(page) {
          objects.push(...page);
          await onPage(calls.push(page.map(({ metadata }) => metadata.name).join()));
        },
        complete: () => void calls.push('complete'),
      }),
      lastSeenVersion: () => lastSeenVersion,
      onChange: (object, isDeleted) => void calls.push(`${isDeleted ? '-' : '+'}${object.data.of}`),
      onError: (error) => calls.push(error.message),
    };
    onTestFinished(() => stop.abort());
    return { calls, objects, reads, stop, ended: listAndWatch(client, handler, stop.signal, timing) };
  }

  test('it hands over whole objects, and then their changes', async () => {
    const { calls, objects } = follow('whole');
    await expect.poll(() => calls).toEqual(['a,b', 'c', 'complete']);
    expect(objects[0]).toEqual(await plane.get(`${pathOf('whole')}/a`));
    await plane.merge(`${pathOf('whole')}/a`, { data: { of: 'A' } });
    await plane.must('DELETE', `${pathOf('whole')}/b`);
    await expect.poll(() => calls.slice(3)).toEqual(['+A', '-b']);
  });

  test('after a list it tells of what was deleted since the handler last heard, and of no older change', async () => {
    const path = pathOf('away');
    const { resourceVersion } = (await plane.get(path)).metadata;
    await plane.create(path, { metadata: { name: 'brief' }, data: { of: 'brief' } });
    await plane.merge(`${path}/a`, { data: { of: 'A' } });
    await plane.must('DELETE', `${path}/brief`);
    const { calls } = follow('away', undefined, resourceVersion);
    await expect.poll(() => calls).toContain('complete');
    await plane.merge(`${path}/b`, { data: { of: 'B' } });
    await expect.poll(() => calls).toEqual(['a,b', 'c', 'complete', '-brief', '+B']);
  });

  test('it goes on from its list when the API server no longer has that history', async () => {
    const { calls } = follow('compacted', undefined, '1');
    await expect.poll(() => calls).toContain('complete');
    await plane.merge(`${pathOf('compacted')}/b`, { data: { of: 'B' } });
    await expect.poll(() => calls).toEqual(['a,b', 'c', 'complete', '+B']);
  });

  test('it reads no page while the handler is busy with the last, and misses nothing meanwhile', async () => {
    let proceed;
    const { calls, reads } = follow(
      'slow',
      (count) => count === 1 && new Promise((resolve) => (proceed = resolve)),
    );
    await expect.poll(() => proceed).toBeDefined();
    await plane.must('DELETE', `${pathOf('slow')}/c`);
    expect(reads).toHaveBeenCalledTimes(1);
    proceed();
    await expect.poll(() => calls).toEqual(['a,b', 'c', 'complete', '-c']);
  });

  test('a list that fails is never called complete, and starts over', async () => {
    const { calls } = follow('failing', (count) => count === 2 && Promise.reject(new Error('disk full')));
    await expect.poll(() => calls).toEqual(['a,b', 'c', 'disk full', 'a,b', 'c', 'complete']);
  });

  test('nor is one that is aborted', async () => {
    const following = follow('stopped', (count) => count === 2 && following.stop.abort());
    await following.ended;
    expect(following.calls).toEqual(['a,b', 'c']);
  });

  test('it can POST an object or a review, and a refusal is no InputError', async () => {
    const created = await connect().post(pathOf('default'), {
      metadata: { name: 'posted' },
      data: { a: 'é' },
    });
    expect([created.data, created]).toEqual([{ a: 'é' }, await plane.get(`${pathOf('default')}/posted`)]);
    const review = await connect().post('/apis/authentication.k8s.io/v1/tokenreviews', {
      spec: { token: plane.tokens.guest },
    });
    expect(review.status.user.username).toBe('guest');
    const refusal = await connect({ as: 'nobody' })
      .post(pathOf('default'), {})
      .catch((error) => error);
    expect([refusal.code, refusal instanceof InputError]).toEqual([403, false]);
  });
});
