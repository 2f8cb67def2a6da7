import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { rulesText } from './kinds.js';
import { ROOT } from './programs.js';

export const CLI = join(ROOT, 'dist/bin/kube-usher.js');

/** Nothing that a test starts may find the developer's own cluster or database. */
const ISOLATED = {
  KUBECONFIG: join(tmpdir(), 'kube-usher-no-such-kubeconfig'),
  KUBERNETES_SERVICE_HOST: '',
  KUBE_USHER_DB: undefined,
  // Node would take longer to read a large bundle than our command takes to run.
  NODE_EXTRA_CA_CERTS: undefined,
};

const running = new Set();
export const killLaunched = () => running.forEach((child) => child.kill('SIGKILL'));
process.on('exit', killLaunched);

/** A new folder, with the files given by relative path. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(process.env.KUBE_USHER_SCRATCH ?? tmpdir(), 'dir-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function scratchFile(content, name = 'file.yaml') {
  return join(scratch({ [name]: content }), name);
}

/** The flag that gives a command these rules. */
export const rulesFlag = (...rules) => `--rules=${scratchFile(rulesText(...rules))}`;

export function launch(program, args, { env, cwd = ROOT, input = '', keepOutput = true, uid, gid } = {}) {
  if (process.env.KUBE_USHER_TEST_TIER === 'unit')
    throw new Error(`a unit test may not start ${program}; move the test to a *.integration.test.ts file`);
  const child = spawn(program, args, {
    cwd,
    uid,
    gid,
    env: { ...process.env, ...ISOLATED, ...env },
    stdio: keepOutput ? 'pipe' : ['pipe', 'ignore', 'pipe'],
  });
  running.add(child);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name]?.setEncoding('utf8').on('data', (chunk) => (output[name] += chunk));
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code]) => (running.delete(child), { code, ...output }));
  return { child, output, ended, stop: (signal = 'SIGKILL') => (child.kill(signal), ended) };
}

export function run(program, args, options) {
  return launch(program, args, options).ended;
}

export function cli(args, options) {
  return run(process.execPath, [CLI, ...args], options);
}

/** Standard output of a command that must succeed. */
export async function succeed(ended) {
  const { code, stdout, stderr } = await ended;
  if (code !== 0) throw new Error(`exit ${code}: ${stderr}${stdout}`);
  return stdout;
}

export async function until(condition, describe = () => String(condition)) {
  for (const giveUpAt = Date.now() + 60_000; Date.now() < giveUpAt; await sleep(50)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`gave up waiting: ${describe()}`);
}

/** Finds a free port below the kernel's ephemeral range, so that it stays free while a server restarts. */
export async function freePort() {
  for (;;) {
    const port = 12_000 + Math.floor(Math.random() * 20_000);
    const server = net.createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => undefined))
      return new Promise((resolve) => server.close(() => resolve(port)));
  }
}

export function request(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const onResponse = (response) =>
      text(response).then(
        (answer) =>
          resolve({
            status: response.statusCode,
            headers: response.headers,
            text: answer,
            get json() {
              return JSON.parse(answer);
            },
          }),
        reject,
      );
    (url.startsWith('https') ? https : http).request(url, options, onResponse).on('error', reject).end(body);
  });
}

/** Waits for a launched `kube-usher serve` to be ready. */
export async function served(launched, caFile) {
  const logs = () =>
    launched.output.stdout
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
  const { webhook, status } = await until(() => {
    if (launched.child.exitCode !== null) throw new Error(`the server ended: ${launched.output.stderr}`);
    return logs().find(({ msg }) => msg === 'listening');
  });
  await until(
    async () => (await request(`${status}/readyz`)).status === 200,
    () => launched.output.stdout,
  );
  return {
    ...launched,
    url: webhook,
    status,
    caFile,
    logs,
    reviews: () => logs().filter(({ msg }) => msg === 'review'),
    metrics: async () => (await request(`${status}/metrics`)).text,
    post: (path, body, options) =>
      request(webhook + path, {
        method: 'POST',
        ca: readFileSync(caFile),
        headers: { 'content-type': 'application/json' },
        body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
        ...options,
      }),
  };
}

export function startServer(
  args = [],
  { certDir = scratch(), command = [process.execPath, CLI], ...options } = {},
) {
  const [program, ...leading] = command;
  const flags = ['--port=0', '--metrics-port=0', `--cert-dir=${certDir}`, ...args];
  return served(launch(program, [...leading, 'serve', ...flags], options), join(certDir, 'ca.crt'));
}
