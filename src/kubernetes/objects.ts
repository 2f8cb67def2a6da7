import { isMap, type Json, type JsonMap } from '../base/json.js';
import { listAt, stringAt, valueAt, type Path } from '../base/paths.js';
import { isLabelKey } from './labels.js';

export const NAME: Path = ['metadata', 'name'];
export const LABELS: Path = ['metadata', 'labels'];
export const ANNOTATIONS: Path = ['metadata', 'annotations'];
/** The annotation in which kube-usher keeps the name that an object had before a rule renamed it. */
export const ORIGINAL_NAME: Path = [...ANNOTATIONS, 'kube-usher.dev/original-name'];
export const OWNER_REFERENCES: Path = ['metadata', 'ownerReferences'];
export const SELECTOR: Path = ['spec', 'selector'];
export const TEMPLATE_LABELS: Path = ['spec', 'template', ...LABELS];
export const RESOURCE_VERSION: Path = ['metadata', 'resourceVersion'];

/** A type of object, in any version. */
export interface GroupKind {
  /** Empty for the core group. */
  group: string;
  kind: string;
}

/** A kind and the plural name under which the API serves it. */
export interface Resource extends GroupKind {
  resource: string;
  /** When absent, any version. */
  version?: string;
}

/** The name, or "". */
export function nameOf(object: Json | undefined): string {
  return stringAt(object, NAME);
}

/** The namespace that the object states, or "". */
export function namespaceOf(object: Json | undefined): string {
  return stringAt(object, ['metadata', 'namespace']);
}

/** The object's labels, or an empty map. */
export function labelsOf(object: Json | undefined): JsonMap {
  const labels = valueAt(object, LABELS);
  return isMap(labels) ? labels : {};
}

/** The key of the object's own label that a path names, if it names one. */
export function labelKeyAt([first, second, key, more]: Path): string | undefined {
  const isLabel = first === 'metadata' && second === 'labels' && more === undefined;
  return isLabel && typeof key === 'string' ? key : undefined;
}

/** Whether a path names one label: of the object, of a template in it, or of a selector. */
export function isLabelPath(path: Path): boolean {
  const [grandparent, parent] = [path.at(-3), path.at(-2)];
  return parent === 'labels'
    ? grandparent === 'metadata'
    : parent === 'matchLabels' || parent === 'nodeSelector';
}

/** Whether a path names one annotation: of the object, or of a template in it. */
export function isAnnotationPath(path: Path): boolean {
  return path.at(-3) === 'metadata' && path.at(-2) === 'annotations';
}

/** Whether a path names a label or annotation by a key that the API server refuses. */
export function hasInvalidKey(path: Path): boolean {
  const key = path.at(-1);
  if (typeof key !== 'string') return false;
  if (isLabelPath(path)) return !isLabelKey(key);
  return isAnnotationPath(path) && !isLabelKey(key.toLowerCase());
}

/** Whether one of its owners is marked as its controller. */
export function hasController(object: Json | undefined): boolean {
  return listAt(object, OWNER_REFERENCES).some((owner) => valueAt(owner, ['controller']) === true);
}

/** Deleted, and waiting for its finalizers. */
export function isTerminating(object: Json | undefined): boolean {
  return stringAt(object, ['metadata', 'deletionTimestamp']) !== '';
}

/** `namespace/name`, or the name alone. */
export function keyOf(object: Json | undefined): string {
  return objectKey(namespaceOf(object), nameOf(object));
}

/** As `keyOf`, from the two parts. */
export function objectKey(namespace: string, name: string): string {
  return namespace === '' ? name : `${namespace}/${name}`;
}

/** The group, version and kind that an object or a reference states. */
export function groupVersionKindOf(object: Json | undefined): GroupKind & { version: string } {
  const apiVersion = stringAt(object, ['apiVersion']);
  const slash = apiVersion.indexOf('/');
  return {
    group: apiVersion.slice(0, Math.max(slash, 0)),
    version: apiVersion.slice(slash + 1),
    kind: stringAt(object, ['kind']),
  };
}

/** Whether group and kind agree, whatever the version. */
export function sameKind(left: GroupKind, right: GroupKind): boolean {
  return left.kind === right.kind && left.group === right.group;
}

/** `widgets.example.com`, as kubectl writes it. */
export function resourceName({ group, resource }: Pick<Resource, 'group' | 'resource'>): string {
  return group === '' ? resource : `${resource}.${group}`;
}

/** `Widget.example.com`. */
export function kindName({ group, kind }: GroupKind): string {
  return resourceName({ group, resource: kind });
}

/** The DNS names by which a Service is reached from inside its cluster. */
export function serviceDnsNames(name: string, namespace: string): string[] {
  const service = `${name}.${namespace}`;
  return [`${service}.svc`, `${service}.svc.cluster.local`, service, name];
}
