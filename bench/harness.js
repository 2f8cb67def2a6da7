import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'rfc6902';
import { issueCertificateSet, toSecretFiles } from '../dist/certificates/rotation.js';
import { startControlPlane } from '../test/support/control-plane.js';
import { reviewOf, widgets } from '../test/support/kinds.js';
import {
  CLI,
  freePort,
  launch,
  request,
  run,
  scratch,
  rulesFlag,
  succeed,
  until,
} from '../test/support/processes.js';
import { kubernetesPrograms } from '../test/support/programs.js';

export const FIELDS = ['externalID', 'externalName', 'brokerName', 'className'];
export const SPEC = {
  externalID: 'a6078798-70a1-4674-af94-aba9664dd9ab',
  externalName: 'redis-enterprise',
  brokerName: 'helm-broker',
  className: 'redis',
};
export const LABEL_RULE = {
  copyToLabels: {
    prefix: 'example.com/',
    encoding: 'sha224',
    fields: FIELDS.map((field) => `spec.${field}`),
  },
};
export { rulesFlag };

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const round = (value, digits = 2) => Number(value.toFixed(digits));

/** `VmRSS` now, or `VmHWM` at its peak. */
export function memoryMiB(pid, field) {
  return round(
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024,
    0,
  );
}

/** A module for `node --import`, which prints the peak RSS in KiB on standard error at exit. */
export const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export async function timed(action) {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

/** A CREATE review of about this many bytes, most of them in small maps as in real objects. */
export function reviewOfSize(bytes) {
  const parameter = (index) => ({
    name: `parameter-${index}`,
    type: 'string',
    required: index % 2 === 0,
    description: 'A setting of the plan',
  });
  const build = (count) =>
    JSON.stringify(
      reviewOf(
        widgets.object(
          'plan',
          { ...SPEC, parameters: Array.from({ length: count }, (_, index) => parameter(index)) },
          { labels: { app: 'catalog' } },
        ),
      ),
    );
  const bare = build(0).length;
  const guess = Math.ceil((bytes - bare) / 90);
  return build(Math.round((guess * (bytes - bare)) / (build(guess).length - bare)));
}

export function assertLabelled(body, { response }, algorithm = 'sha224') {
  const { object, uid } = JSON.parse(body).request;
  assert.deepEqual(applyPatch(object, JSON.parse(atob(response.patch))).filter(Boolean), []);
  const labels = FIELDS.map((field) => [
    `example.com/spec.${field}`,
    createHash(algorithm).update(SPEC[field]).digest('hex').slice(0, 56),
  ]);
  assert.deepEqual(
    [response.uid, response.allowed, object.metadata.labels],
    [uid, true, { app: 'catalog', ...Object.fromEntries(labels) }],
  );
}

export const controlPlane = (flags) =>
  startControlPlane(
    kubernetesPrograms() ?? assert.fail('see docs/testing.md for the Kubernetes programs'),
    flags,
  );

const lifetimes = { leaf: 86_400_000, ca: 864_000_000 };
const certificates = toSecretFiles(
  await issueCertificateSet({ names: ['localhost', '127.0.0.1', '::1'], lifetimes }, []),
);
export const CERT_DIR = scratch(certificates);

/** Starts a server on core 0. Its log goes through a pipe, as in a container, to a reader on core 1. */
export async function pinnedServer(
  commandFor,
  path,
  { env, cgroup, certDir = CERT_DIR, reader = 'cat >/dev/null' } = {},
) {
  const port = await freePort();
  const enter = cgroup ? 'echo $$ > "$CGROUP/cgroup.procs" && ' : '';
  const script = `${enter}exec taskset -c 0 "$@" > >(exec taskset -c 1 ${reader} 2>&-)`;
  const server = launch('bash', ['-c', script, 'bash', ...commandFor(port)], {
    env: { ...env, CGROUP: cgroup },
  });
  const origin = `https://127.0.0.1:${port}`;
  const caFile = join(certDir, 'ca.crt');
  const post = async (body, to = path) =>
    request(origin + to, {
      method: 'POST',
      ca: readFileSync(caFile),
      headers: { 'content-type': 'application/json' },
      body,
    });
  await until(
    () => post('{}').catch(() => false),
    () => server.output.stderr,
  );
  return { ...server, url: origin, path, caFile, post };
}

export function usher(flags = [rulesFlag(LABEL_RULE)], options = {}) {
  const command = (port) => [
    process.execPath,
    CLI,
    'serve',
    `--port=${port}`,
    '--metrics-port=0',
    `--cert-dir=${options.certDir ?? CERT_DIR}`,
    ...flags,
  ];
  return pinnedServer(command, '/mutate?timeout=5s', options);
}

/** Runs wrk on core 1. Every response must equal the first, which the caller has checked. */
export async function load(server, body, seconds, connections = 16) {
  const folder = scratch({ body });
  writeFileSync(join(folder, 'expected'), (await server.post(body)).text);
  const flags = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=10s', '-s', 'bench/load.lua'];
  const output = await succeed(
    run('taskset', ['-c', '1', 'wrk', ...flags, server.url + server.path, '--', folder]),
  );
  const result = JSON.parse(output.trim().split('\n').at(-1));
  assert.equal(result.wrong, 0, 'some answers were wrong or missing');
  return result;
}
