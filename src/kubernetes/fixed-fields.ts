import { own, type JsonMap } from '../base/json.js';
import { parsePath, type Path } from '../base/paths.js';
import { kindName, type GroupKind } from './objects.js';

const paths = (...texts: string[]): Path[] => texts.map(parsePath);
const SELECTOR = paths('spec.selector');
const DATA = paths('data', 'binaryData');

const FIXED: Record<string, Path[]> = {
  Pod: paths('spec'),
  PersistentVolumeClaim: paths('spec'),
  'Job.batch': paths('spec.template', 'spec.selector'),
  'Deployment.apps': SELECTOR,
  'ReplicaSet.apps': SELECTOR,
  'DaemonSet.apps': SELECTOR,
  'StatefulSet.apps': [...SELECTOR, ...paths('spec.serviceName', 'spec.volumeClaimTemplates')],
  'ControllerRevision.apps': DATA,
  'StorageClass.storage.k8s.io': paths('parameters'),
};

/** The parts of a stored built-in object that the API server lets no update change, bar a few special cases. */
export function fixedFields(kind: GroupKind, stored: JsonMap): Path[] {
  const name = kindName(kind);
  return name === 'ConfigMap' && stored.immutable === true ? DATA : (own(FIXED, name) ?? []);
}
