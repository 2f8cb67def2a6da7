import assert from 'node:assert/strict';
import { findOrInstall } from '../test/support/programs.js';
import {
  assertLabelled,
  CERT_DIR,
  LABEL_RULE,
  load,
  median,
  memoryMiB,
  pinnedServer,
  reviewOfSize,
  round,
  rulesFlag,
  usher,
} from './harness.js';

const ROUNDS = 41;
/** Go then collects garbage less often, for about as much memory as kube-usher takes. */
const OPA_TUNING = { GOGC: '2000' };

export default async function throughput() {
  const { opa } =
    findOrInstall(['opa'], 'opa', ['opa']) ?? assert.fail('put opa on PATH, or install micromamba');
  const body = reviewOfSize(3600);
  const others = Array.from({ length: 500 }, (_, index) => ({
    ...LABEL_RULE,
    match: [{ group: 'example.com', kind: `Other${index}`, resource: `other${index}s` }],
  }));
  const opaFlags = [
    '--skip-version-check',
    '--log-level=error',
    `--tls-cert-file=${CERT_DIR}/tls.crt`,
    `--tls-private-key-file=${CERT_DIR}/tls.key`,
  ];
  const opaServer = (env) =>
    pinnedServer(
      (port) => [opa, 'run', '--server', `--addr=127.0.0.1:${port}`, ...opaFlags, 'bench/labels.rego'],
      '/',
      { env },
    );
  const servers = {
    'kube-usher': await usher(),
    'with 500 more rules': await usher([rulesFlag(LABEL_RULE, ...others)]),
    OPA: await opaServer(OPA_TUNING),
    'OPA, untuned': await opaServer({ GOGC: undefined }),
    'bare node:https': await pinnedServer(
      (port) => [process.execPath, 'bench/bare-server.js', port, CERT_DIR],
      '/',
    ),
  };

  const runs = {};
  for (const [name, server] of Object.entries(servers)) {
    const { json } = await server.post(body);
    if (name.startsWith('bare')) assert.equal(json.response.allowed, true);
    else assertLabelled(body, json, name.startsWith('OPA') ? 'sha256' : 'sha224');
    await load(server, body, 10);
    runs[name] = [];
  }
  // Taking turns spreads the machine's noise over all of them.
  for (let turn = 0; turn < ROUNDS; turn++) {
    for (const [name, server] of Object.entries(servers)) runs[name].push(await load(server, body, 1));
  }

  const rows = {};
  for (const [name, server] of Object.entries(servers)) {
    const of = (key) => median(runs[name].map((result) => result[key]));
    const versus = (other) =>
      round(median(runs[name].map(({ rate }, turn) => rate / runs[other][turn].rate)));
    rows[name] = {
      'reviews/s': round(of('rate'), 0),
      'p50 ms': round(of('p50')),
      'p99 ms': round(of('p99')),
      'x OPA': versus('OPA'),
      'x bare': versus('bare node:https'),
      'x kube-usher': versus('kube-usher'),
      'peak RSS MiB': memoryMiB(server.child.pid, 'VmHWM'),
    };
    await server.stop();
  }
  return rows;
}
