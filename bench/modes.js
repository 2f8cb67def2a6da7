import { readFileSync } from 'node:fs';
import { loadRules } from '../dist/index.js';
import { registrationObjects } from '../dist/registration/registration.js';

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
