import { cli, succeed } from '../support/processes.js';

const outputs = new Map<string, Promise<string>>();

/** What `manifests` prints for these arguments. The output is deterministic, so the command runs once for each list. */
export function printedManifests(...args: string[]): Promise<string> {
  const key = JSON.stringify(args);
  if (!outputs.has(key)) outputs.set(key, succeed(cli(['manifests', ...args])));
  return outputs.get(key);
}
