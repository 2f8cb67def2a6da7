import assert from 'node:assert/strict';
import { findOrInstall } from '../test/support/programs.js';
import { CERT_DIR, load, median, memoryMiB, pinnedServer, round } from './harness.js';

export const BARE = 'bare node:https';
/** Makes Go collect garbage less often, so that OPA uses about as much memory as kube-usher. */
const OPA_TUNING = { GOGC: '2000' };

export function opaServer(policy, env = OPA_TUNING) {
  const { opa } =
    findOrInstall(['opa'], 'opa', ['opa']) ?? assert.fail('put opa on PATH, or install micromamba');
  const flags = [
    '--skip-version-check',
    '--log-level=error',
    `--tls-cert-file=${CERT_DIR}/tls.crt`,
    `--tls-private-key-file=${CERT_DIR}/tls.key`,
  ];
  const command = (port) => [opa, 'run', '--server', `--addr=127.0.0.1:${port}`, ...flags, policy];
  return pinnedServer(command, '/', { env });
}

export const bareServer = () =>
  pinnedServer((port) => [process.execPath, 'bench/bare-server.js', port, CERT_DIR], '/');

/** Loads each server with one review, stops it, and gives its row. `kube-usher`, `OPA` and `BARE` must be among them. */
export async function contest(servers, body, turns) {
  const runs = {};
  for (const [name, server] of Object.entries(servers)) {
    assert.equal((await server.post(body)).json.response.allowed, true);
    await load(server, body, 10);
    runs[name] = [];
  }
  // Alternating between the servers spreads the machine's noise over all of them.
  for (let turn = 0; turn < turns; turn++) {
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
      'x bare': versus(BARE),
      'x kube-usher': versus('kube-usher'),
      'peak RSS MiB': memoryMiB(server.child.pid, 'VmHWM'),
    };
    await server.stop();
  }
  return rows;
}
