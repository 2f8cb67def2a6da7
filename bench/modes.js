import { readFileSync } from 'node:fs';
import { loadRules } from '../dist/index.js';
import { registrationObjects } from '../dist/registration/registration.js';
import { median, timed } from './harness.js';

export const MODES = {
  webhook: undefined,
  validation: { mode: 'validation' },
  all: { mode: 'all', mutatingVersion: 'v1beta1' },
};

/** The objects that register a server, with the text of a rules file, in one of the modes. */
export function registrationFor(server, text, mode) {
  const external = { url: server.url, caBundle: readFileSync(server.caFile, 'utf8') };
  return registrationObjects(loadRules([{ name: 'rules.yaml', text }]), {
    namespace: 'kube-usher',
    external,
    inProcess: MODES[mode],
  });
}

export const asList = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });

/** Keeps a registration to one namespace, so that several can stand side by side on one resource. */
export function confined(objects, namespace) {
  const copies = structuredClone(objects);
  for (const { metadata, spec, webhooks = [] } of copies) {
    metadata.name = `${namespace}.${metadata.name}`;
    if (spec?.policyName) spec.policyName = `${namespace}.${spec.policyName}`;
    for (const scope of spec?.matchConstraints ? [spec.matchConstraints] : webhooks)
      scope.namespaceSelector = {
        ...scope.namespaceSelector,
        matchLabels: { 'kubernetes.io/metadata.name': namespace },
      };
  }
  return copies;
}

const [WARM_UP, WRITES] = [60, 360];

/** Returns the median time of a write for each series. `write` returns a check of its result, which is not timed. */
export async function mediansInRotation(allSeries, write) {
  const times = new Map(allSeries.map((series) => [series, []]));
  for (let index = 0; index < WARM_UP + WRITES; index++) {
    // A write is slowed by the one before it, so the order rotates, and runs in both directions.
    const order = index % (2 * allSeries.length) < allSeries.length ? [...allSeries] : allSeries.toReversed();
    for (const series of [...order.splice(index % allSeries.length), ...order]) {
      let check;
      times.get(series).push(await timed(async () => (check = await write(series, index))));
      check();
    }
  }
  return allSeries.map((series) => median(times.get(series).slice(WARM_UP)));
}
