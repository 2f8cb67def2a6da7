import { pathsOverlap, type Path } from '../base/paths.js';
import { kindName, type GroupKind } from './objects.js';

/** The subresources whose update carries the whole object, and what each can change beside `status`. */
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

/** The subresources through which an update may change any of these paths. A kind need not have them. */
export function subresourcesChanging(target: GroupKind, paths: readonly Path[]): string[] {
  return SUBRESOURCES.filter(
    ({ kind = kindName(target), changes }) =>
      kind === kindName(target) &&
      changes.some((changed) => paths.some((path) => pathsOverlap(changed, path))),
  ).map(({ name }) => name);
}
