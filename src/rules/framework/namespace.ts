import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { sameKind, type Resource } from '../../kubernetes/objects.js';
import { isPlaceholder } from '../../kubernetes/placeholders.js';
import { ANNOTATION_TOO_LONG, type Lookups, type CachedObject, type WatchSpec } from './lookups.js';
import { placeholderReason } from './unresolved-values.js';
import type { SettingsReader } from './rule-type.js';
import type { Write } from './write.js';

export const NAMESPACES: Resource = { group: '', kind: 'Namespace', resource: 'namespaces' };

/** The label that the API server sets on every Namespace to its name. */
export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

/** Returns a function that looks up the named Namespace on its first call and reuses the result afterwards. */
export function namespaceFinder(name: string, lookups?: Lookups, deadline?: number): Write['findNamespace'] {
  const hasName = (namespace: CachedObject): boolean => namespace.name === name;
  const find = async (): Promise<CachedObject | undefined> => {
    if (!lookups || name === '') return undefined;
    if (lookups.one) return lookups.one(NAMESPACES, name, deadline);
    return (
      lookups.cached(NAMESPACES).find(hasName) ?? (await lookups.fresh(NAMESPACES, deadline)).find(hasName)
    );
  };
  let found: Promise<CachedObject | undefined> | undefined;
  return () => (found ??= find());
}

/** Returns a Namespace's labels plus `kubernetes.io/metadata.name`, which the API server adds but a file may lack. */
export function namespaceLabels(name: string, labels: Readonly<JsonMap>): JsonMap {
  return { ...labels, [NAMESPACE_NAME_LABEL]: name };
}

/** Returns the Namespace of a namespaced object, or a message that says why it is unknown. It never guesses. */
export async function lookUpNamespace(write: Write): Promise<CachedObject | string> {
  if (write.isNamespaceAssumed) return 'the object names no namespace; pass -n';
  return (
    (await write.findNamespace()) ??
    `the Namespace ${quote(write.namespace)} is not known; pass it in --objects, or serve with --cluster`
  );
}

/** Parses a `fromNamespace` path, which must be the Namespace's name, one label or one annotation. */
export function readNamespacePath(text: string, at: Path, reader: SettingsReader): Path {
  const path = reader.path(text, at, 'readList');
  const [first, second, key, more] = path;
  const isEntry =
    (second === 'labels' || second === 'annotations') && typeof key === 'string' && more === undefined;
  if (path.length > 0 && !(first === 'metadata' && (isEntry || (second === 'name' && key === undefined))))
    reader.refuse(at, 'must be metadata.name, or one key of metadata.labels or metadata.annotations');
  return path;
}

type NamespaceValue = { value?: Json } | { unknown: string };

/**
 * Returns the value at a `fromNamespace` path, or why it is unknown. A Namespace object is read directly, and other
 * cluster-scoped objects have no value.
 */
export async function lookUpNamespaceValue(
  path: Path,
  object: JsonMap,
  write: Write,
): Promise<NamespaceValue> {
  const found = await lookUpRawValue(path, object, write);
  return write.hasPlaceholders && 'value' in found && isPlaceholder(found.value)
    ? { unknown: placeholderReason(`the Namespace's ${formatPath(path)}`) }
    : found;
}

async function lookUpRawValue(path: Path, object: JsonMap, write: Write): Promise<NamespaceValue> {
  if (sameKind(write, NAMESPACES)) return { value: valueAt(object, path) };
  if (write.namespace === '') return {};
  if (path[1] === 'name' && !write.isNamespaceAssumed) return { value: write.namespace };
  const namespace = await lookUpNamespace(write);
  if (typeof namespace === 'string') return { unknown: namespace };
  const { name, labels, annotations } = namespace;
  const value = valueAt({ metadata: { labels: namespaceLabels(name, labels), annotations } }, path);
  return value === ANNOTATION_TOO_LONG
    ? { unknown: `the Namespace's ${formatPath(path)} has ${ANNOTATION_TOO_LONG}` }
    : { value };
}

/** Returns the Namespace watch needed to read these paths and match a selector, or none if no lookup is needed. */
export function namespaceWatch(paths: readonly Path[], hasSelector: boolean): WatchSpec[] {
  const keysOf = (map: string): string[] =>
    paths.flatMap(([, second, key]) => (second === map && typeof key === 'string' ? [key] : []));
  const [keepLabels, keepAnnotations] = [hasSelector || keysOf('labels').length > 0, keysOf('annotations')];
  return keepLabels || keepAnnotations.length > 0 ? [{ ...NAMESPACES, keepLabels, keepAnnotations }] : [];
}
