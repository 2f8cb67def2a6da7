import { InputError } from '../../base/errors.js';
import { isMap, deepEqual, type Json } from '../../base/json.js';
import { formatPath, listAt, stringAt, valueAt, type Path } from '../../base/paths.js';
import { quoteName } from '../../base/text.js';
import { nameOf, sameKind, groupVersionKindOf } from '../../kubernetes/objects.js';
import { CRDS } from '../../rules/framework/selected-kinds.js';
import { readManifestDocuments, type Source } from '../../yaml/documents.js';

interface FoundCrd {
  crd: Json;
  /** `file:line`. */
  location: string;
}

const REQUIRED_SPEC_FIELDS: Path[] = [['group'], ['names', 'kind'], ['names', 'plural'], ['scope']];

/** Returns the CRDs in the files by name, including those inside Lists. Other documents and CRD patches are skipped. */
export function readCrds(sources: readonly Source[]): Map<string, Json> {
  // Parse only files that mention the CRD kind. Others, such as a chart's templates, may not be valid YAML.
  const found = sources
    .filter(({ text }) => text.includes(CRDS.kind))
    .flatMap(readManifestDocuments)
    .flatMap((document) =>
      crdPaths(document.value, []).map((path) => ({
        crd: valueAt(document.value, path) ?? null,
        location: document.locate(path),
      })),
    );
  if (found.length === 0) throw new InputError(`--crds names no file that holds a ${CRDS.kind}`);

  const byName = new Map<string, FoundCrd>();
  for (const each of found) {
    const name = `${stringAt(each.crd, ['spec', 'names', 'plural'])}.${stringAt(each.crd, ['spec', 'group'])}`;
    const problem = whyUnusable(each.crd) ?? whyAmbiguous(each, byName.get(name));
    if (problem !== undefined)
      throw new InputError(`${each.location}: the CRD ${quoteName(nameOf(each.crd))} ${problem}`);
    byName.set(name, each);
  }
  return new Map([...byName].map(([name, { crd }]) => [name, crd]));
}

/** Returns the paths of the CRDs in a document. Items of a CustomResourceDefinitionList need not state their kind. */
function crdPaths(value: Json, path: Path, isKindImplied = false): Path[] {
  const type = groupVersionKindOf(value);
  if (isKindImplied || sameKind(type, CRDS)) return isMap(valueAt(value, ['spec', 'names'])) ? [path] : [];
  if (!type.kind.endsWith('List')) return [];
  return listAt(value, ['items']).flatMap((item, index) =>
    crdPaths(item, [...path, 'items', index], type.kind === `${CRDS.kind}List`),
  );
}

function whyUnusable(crd: Json): string | undefined {
  if (groupVersionKindOf(crd).version === 'v1beta1')
    return `is in ${CRDS.group}/v1beta1, which Kubernetes dropped in 1.22; give its v1 form`;
  const missing = REQUIRED_SPEC_FIELDS.find((path) => stringAt(crd, ['spec', ...path]) === '');
  if (missing) return `has no spec.${formatPath(missing)}`;
  const versions = listAt(crd, ['spec', 'versions']);
  const isComplete = (version: Json): boolean =>
    stringAt(version, ['name']) !== '' && isMap(valueAt(version, ['schema', 'openAPIV3Schema']));
  return versions.length > 0 && versions.every(isComplete)
    ? undefined
    : 'needs spec.versions, each with a name and a schema.openAPIV3Schema';
}

function whyAmbiguous({ crd }: FoundCrd, earlier?: FoundCrd): string | undefined {
  return earlier && !deepEqual(valueAt(earlier.crd, ['spec']), valueAt(crd, ['spec']))
    ? `differs from the one at ${earlier.location}; give only one of them`
    : undefined;
}
