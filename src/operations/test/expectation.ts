import { deepEqual, type Json } from '../../base/json.js';
import { formatPath, parsePath, type Path } from '../../base/paths.js';
import { isAnnotationPath, isLabelPath } from '../../kubernetes/objects.js';
import type { RawTestCase } from './schema.js';
import type { TestDocument } from './test-document.js';

/** The value that a path must have. `null` means that the field must be absent. */
export interface ExpectedField {
  path: Path;
  value: Json;
  /** `file:line`. */
  location: string;
}

/** The expected outcome of a test case. Unless `denied` is set, the write must be allowed. */
export interface Expectation {
  /** `file:line`. */
  location: string;
  /** Text that the denial's message must contain, or `true` for any denial. */
  denied?: string | true;
  unchanged: boolean;
  fields: ExpectedField[];
}

/** Reads a case's `expect`. One that is empty or can never be met is recorded as a problem on `document`. */
export async function readExpectation(
  document: TestDocument,
  at: Path,
  { fields, denied, unchanged }: RawTestCase['expect'],
): Promise<Expectation> {
  validateExpectation(document, at, { fields, denied, unchanged });
  const expected = new Map<string, ExpectedField>();
  for (const [text, value] of Object.entries(fields ?? {})) {
    const key = [...at, 'fields', text];
    const path = await document.catchInputError(key, () => parsePath(text));
    if (!path) continue;
    const earlier = expected.get(formatPath(path));
    const problem =
      earlier && !deepEqual(earlier.value, value)
        ? `contradicts the same path at ${earlier.location}`
        : whyNeverSet(path);
    if (problem !== undefined) document.refuse(key, problem);
    expected.set(formatPath(path), { path, value, location: document.yaml.locate(key) });
  }
  return {
    location: document.yaml.locate(at),
    denied: denied || undefined,
    unchanged: unchanged ?? false,
    fields: [...expected.values()],
  };
}

function validateExpectation(
  document: TestDocument,
  at: Path,
  { fields, denied, unchanged }: RawTestCase['expect'],
): void {
  if (fields === undefined && denied === undefined && unchanged === undefined)
    document.refuse(at, 'the case expects nothing; give fields, denied or unchanged');
  if (denied === false)
    document.refuse([...at, 'denied'], 'must be text or true; fields and unchanged expect an allowed write');
  if (unchanged === false)
    document.refuse([...at, 'unchanged'], 'must be true; say what changes under fields');
  if (denied && (fields || unchanged))
    document.refuse(
      [...at, 'denied'],
      `contradicts ${fields ? 'fields' : 'unchanged'}, which expects an allowed write`,
    );
  if (fields && Object.keys(fields).length === 0)
    document.refuse([...at, 'fields'], 'the case expects nothing; give a path and its value');
}

/**
 * Detects a dotted label or annotation key without brackets. `metadata.labels.example.com/size` points inside a label's
 * value, where nothing is ever set, so expecting `null` there would always pass.
 */
function whyNeverSet(path: Path): string | undefined {
  const keyIndex = path.findIndex((_, index) => {
    const start = path.slice(0, index + 1);
    return isLabelPath(start) || isAnnotationPath(start);
  });
  const rest = path.slice(keyIndex);
  if (keyIndex === -1 || rest.length === 1 || !rest.every((step) => typeof step === 'string'))
    return undefined;
  // Some kinds have a whole label selector under the name nodeSelector.
  if (rest[0] === 'matchLabels') return undefined;
  return `a key with dots needs brackets: ${formatPath([...path.slice(0, keyIndex), rest.join('.')])}`;
}
