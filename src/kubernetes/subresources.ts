import { pathsOverlap, type Path } from '../base/paths.js';
import { kindName, type GroupKind } from './objects.js';

/** The subresources whose updates carry the whole object, and the fields besides `status` that each can change. */
const SUBRESOURCES: { name: string; kind?: string; changes: Path[] }[] = [
  { name: 'status', changes: [['metadata']] },
  { name: 'finalize', kind: 'Namespace', changes: [['metadata'], ['spec', 'finalizers']] },
  { name: 'approval', kind: 'CertificateSigningRequest.certificates.k8s.io', changes: [['metadata']] },
  { name: 'ephemeralcontainers', kind: 'Pod', changes: [['spec', 'ephemeralContainers']] },
  {
    name: 'resize',
    kind: 'Pod',
    changes: [
      ['spec', 'containers'],
      ['spec', 'initContainers'],
      ['spec', 'resources'],
    ],
  },
];

/**
 * Returns the subresources through which an update could change any of `paths`. It does not check that the kind has
 * them, so `status` may be returned for any kind.
 */
export function subresourcesChanging(target: GroupKind, paths: readonly Path[]): string[] {
  return SUBRESOURCES.filter(
    ({ kind = kindName(target), changes }) =>
      kind === kindName(target) &&
      changes.some((changed) => paths.some((path) => pathsOverlap(changed, path))),
  ).map(({ name }) => name);
}
