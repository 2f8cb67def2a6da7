import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import tls from 'node:tls';
import { generate } from 'selfsigned';

export const DAY = 86_400_000;
export const LIFETIMES = { leaf: 90 * DAY, ca: 3650 * DAY };

/** The environment of a process whose clock is wrong by so many days. */
export const shiftedClock = (days) => ({
  NODE_OPTIONS: `--import=${new URL('shifted-clock.js', import.meta.url)}`,
  CLOCK_SHIFT_DAYS: String(days),
});

export function isValidNow(pem) {
  const { validFrom, validTo } = new X509Certificate(pem);
  return Date.parse(validFrom) <= Date.now() && Date.now() < Date.parse(validTo);
}

export async function servedCertificate({ ip, port }) {
  const socket = tls.connect({ host: ip, port, rejectUnauthorized: false });
  await once(socket, 'secureConnect');
  const pem = socket.getPeerX509Certificate().toString();
  socket.destroy();
  return pem;
}

/** A CA and leaf that kube-usher did not issue, under the same four file names as its own. */
export async function foreignFiles(keyType = 'ec') {
  const issue = (value, options) =>
    generate([{ name: 'commonName', value }], { keyType, algorithm: 'sha256', ...options });
  const ca = await issue('another CA', { extensions: [{ name: 'basicConstraints', cA: true }] });
  const leaf = await issue('another server', { ca: { cert: ca.cert, key: ca.private } });
  return { 'ca.crt': ca.cert, 'ca.key': ca.private, 'tls.crt': leaf.cert, 'tls.key': leaf.private };
}
