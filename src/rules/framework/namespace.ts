import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { sameKind, type Resource } from '../../kubernetes/objects.js';
import { isPlaceholder } from '../../kubernetes/placeholders.js';
import { ANNOTATION_TOO_LONG, type Lookups, type Summary, type Watch } from './lookups.js';
import { placeholderReason } from './unresolved-values.js';
import type { SettingsReader } from './rule-type.js';
import type { Write } from './write.js';

export const NAMESPACES: Resource = { group: '', kind: 'Namespace', resource: 'namespaces' };

/** The label in which the API server gives each Namespace its own name. */
export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

/** Finds a Namespace as it is now, and asks at most once. */
export function namespaceFinder(name: string, lookups?: Lookups, deadline?: number): Write['findNamespace'] {
  const hasName = (namespace: Summary): boolean => namespace.name === name;
  const find = async (): Promise<Summary | undefined> => {
    if (!lookups || name === '') return undefined;
    if (lookups.one) return lookups.one(NAMESPACES, name, deadline);
    return (
      lookups.cached(NAMESPACES).find(hasName) ?? (await lookups.fresh(NAMESPACES, deadline)).find(hasName)
    );
  };
  let found: Promise<Summary | undefined> | undefined;
  return () => (found ??= find());
}

/** The labels of a Namespace, with the one that the API server gives each and a file may lack. */
export function namespaceLabels(name: string, labels: Readonly<JsonMap>): JsonMap {
  return { ...labels, [NAMESPACE_NAME_LABEL]: name };
}

/** The Namespace of a namespaced object, or why it is not known. It is never guessed. */
export async function lookUpNamespace(write: Write): Promise<Summary | string> {
  if (write.isNamespaceAssumed) return 'the object names no namespace; pass -n';
  return (
    (await write.findNamespace()) ??
    `the Namespace ${quote(write.namespace)} is not known; pass it in --objects, or serve with --cluster`
  );
}

/** Reads a `fromNamespace` key. */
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

/** What a `fromNamespace` path holds. A Namespace is its own, and other cluster-scoped objects have none. */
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

/** What must be kept of each Namespace to read these paths, and to match selectors. Nothing, if no lookup is needed. */
export function namespaceWatch(paths: readonly Path[], hasSelector: boolean): Watch[] {
  const keysOf = (map: string): string[] =>
    paths.flatMap(([, second, key]) => (second === map && typeof key === 'string' ? [key] : []));
  const [keepLabels, keepAnnotations] = [hasSelector || keysOf('labels').length > 0, keysOf('annotations')];
  return keepLabels || keepAnnotations.length > 0 ? [{ ...NAMESPACES, keepLabels, keepAnnotations }] : [];
}
