import { BARE, bareServer, contest, opaServer } from './contest.js';
import { assertLabelled, LABEL_RULE, reviewOfSize, rulesFlag, usher } from './harness.js';

const TURNS = 41;

export default async function throughput() {
  const body = reviewOfSize(3600);
  const others = Array.from({ length: 500 }, (_, index) => ({
    ...LABEL_RULE,
    match: [{ group: 'example.com', kind: `Other${index}`, resource: `other${index}s` }],
  }));
  const servers = {
    'kube-usher': await usher(),
    'with 500 more rules': await usher([rulesFlag(LABEL_RULE, ...others)]),
    OPA: await opaServer('bench/labels.rego'),
    'OPA, untuned': await opaServer('bench/labels.rego', { GOGC: undefined }),
  };
  for (const [name, server] of Object.entries(servers))
    assertLabelled(body, (await server.post(body)).json, name.startsWith('OPA') ? 'sha256' : 'sha224');
  return contest({ ...servers, [BARE]: await bareServer() }, body, TURNS);
}
