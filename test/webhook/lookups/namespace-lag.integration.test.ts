import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { widgets } from '../../support/kinds.js';
import { rulesFlag, scratchFile, startServer, until } from '../../support/processes.js';
import { listen } from '../../support/proxies.js';

const gold = { matchLabels: { tier: 'gold' } };
const defaulting = (value) => ({ setFields: { fields: [{ field: 'spec.plan', value }] } });
const FREEZE = { namespaceSelector: gold, setOnce: { fields: ['spec.id'] } };

describeWithCluster("namespaceSelector, while the server's own cache lags", (plane) => {
  beforeAll(() => plane.define(widgets));

  /** Serves through a proxy that never delivers a watch event, and refuses all else once `isCut` says so. */
  async function serveBehindTheTimes(flag, isCut) {
    const ca = readFileSync(
      /certificate-authority: (.*)/.exec(readFileSync(plane.env.KUBECONFIG, 'utf8'))[1],
    );
    const server = await listen(
      http.createServer(({ url }, response) => {
        if (url.includes('watch=')) return response.flushHeaders();
        if (isCut()) return response.writeHead(500).end();
        https.get(
          plane.url + url,
          { ca, headers: { authorization: `Bearer ${plane.tokens.admin}` } },
          (answer) => answer.pipe(response.writeHead(answer.statusCode)),
        );
      }),
    );
    const config = {
      'current-context': 'a',
      contexts: [{ name: 'a', context: { cluster: 'a' } }],
      clusters: [{ name: 'a', cluster: { server } }],
    };
    const webhook = await startServer([flag, '--cluster'], {
      env: { KUBECONFIG: scratchFile(JSON.stringify(config)) },
    });
    onTestFinished(() => webhook.stop());
    await plane.register(webhook, [flag]);
  }

  /**
   * Creates a namespace with one frozen object. Returns a function that relabels the namespace, and waits until
   * admission sees the new label.
   */
  async function relabeller(name) {
    await plane.unregister();
    await plane.createNamespace(name);
    await plane.create(widgets.path('', name), widgets.object('frozen', { id: 1 }));
    return async (tier) => {
      await plane.merge(`/api/v1/namespaces/${name}`, { metadata: { labels: { tier } } });
      const change = () => plane.merge(`${widgets.path('frozen', name)}?dryRun=All`, { spec: { id: 2 } });
      await until(async () => (await change()).status === (tier === 'gold' ? 422 : 200));
      return (await plane.create(`${widgets.path('', name)}?dryRun=All`, widgets.object('w', {}))).spec.plan;
    };
  }

  test('a relabelling counts, into a selector and out of it, and rules keep their order across entries', async () => {
    const relabel = await relabeller('ordered');
    const unscoped = (value) => ({ setFields: { fields: [{ field: `spec.${value}`, value }] } });
    await serveBehindTheTimes(
      rulesFlag(
        unscoped('first'),
        { ...defaulting('gold'), namespaceSelector: gold },
        defaulting('basic'),
        FREEZE,
      ),
      () => false,
    );
    expect([await relabel('gold'), await relabel('basic'), await relabel('gold')]).toEqual([
      'gold',
      'basic',
      'gold',
    ]);
  });

  test('and counts when the server cannot read the Namespace at all', async () => {
    const relabel = await relabeller('cut-off');
    let isCut = false;
    await serveBehindTheTimes(
      rulesFlag({ ...defaulting('gold'), namespaceSelector: gold }, FREEZE),
      () => isCut,
    );
    isCut = true;
    expect([await relabel('gold'), await relabel('basic')]).toEqual(['gold', undefined]);
  });
});
