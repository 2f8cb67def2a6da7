import type { Json, JsonMap } from '../../base/json.js';
import { applyEdits, type Edit } from '../../base/patch.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules, type Result } from '../../engine/run-rules.js';
import { namespaceInAdmission } from '../../engine/scope.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { manifestsOf, type Manifest } from '../../kubernetes/manifests.js';
import { kindName, nameOf, namespaceOf, typeOf } from '../../kubernetes/objects.js';
import type { Lookups, Summary } from '../../rules/lookups.js';
import { namespaceFinder } from '../../rules/namespace.js';
import { readDocuments, type Source } from '../../yaml/documents.js';
import { rewriteDocument } from '../../yaml/edit.js';
import { writeOf } from '../offline-write.js';

export interface MutateOptions {
  ruleSet: RuleSet;
  /** For manifests that name none. Without it they are in `default`, but nothing is taken from that Namespace. */
  namespace?: string;
  installNamespace: string;
  /** A manifest that is among these is judged as an update of it. */
  stored: readonly JsonMap[];
  lookups?: Lookups;
  /** Namespaces beside those in `lookups`, which they win over. */
  namespaces?: readonly JsonMap[];
}

/** A manifest, and what the rules made of it. */
export interface Judged extends Manifest {
  result: Result;
  isUpdate: boolean;
}

/** A file, and its text after the rules. */
export interface MutatedFile {
  source: Source;
  text: string;
  manifests: Judged[];
}

/** Runs the rules over files of manifests. A document that no rule changes keeps its text. */
export function manifestMutator({
  ruleSet,
  namespace: given,
  installNamespace,
  stored,
  lookups,
  namespaces = [],
}: MutateOptions): (source: Source) => Promise<MutatedFile> {
  const namespace = given ?? 'default';
  const inInput = staticLookups(ruleSet, namespaces);
  const identity = (object: JsonMap): string =>
    `${kindName(typeOf(object))}/${namespaceOf(object) || namespace}/${nameOf(object)}`;
  const storedObjects = new Map(stored.map((object) => [identity(object), object]));

  async function judge(manifest: Manifest): Promise<Judged> {
    const write = writeOf(manifest.object, storedObjects.get(identity(manifest.object)), namespace);
    const findNamespace = async (): Promise<Summary | undefined> =>
      (await namespaceFinder(write.namespace, inInput)()) ?? namespaceFinder(write.namespace, lookups)();
    const isNamespaceAssumed = given === undefined && namespaceInAdmission(manifest.object) === '';
    return {
      ...manifest,
      isUpdate: write.stored !== undefined,
      result: await runRules(
        ruleSet,
        { ...write, lookups, findNamespace, isNamespaceAssumed },
        { installNamespace },
      ),
    };
  }

  return async (source) => {
    const file: MutatedFile = { source, text: '', manifests: [] };
    for (const document of readDocuments(source)) {
      const edits: Edit[] = [];
      for (const manifest of manifestsOf(document)) {
        const judged = await judge(manifest);
        file.manifests.push(judged);
        if (judged.result.patch.length > 0) edits.push({ path: manifest.path, value: judged.result.object });
      }
      file.text +=
        document.separator +
        (edits.length > 0 ? rewriteDocument(document, withEdits(document.value, edits)) : document.text);
    }
    return file;
  };
}

/** Under a key, so that an edit can replace the root too. */
function withEdits(root: Json, edits: Edit[]): Json {
  const applied = applyEdits(
    { root },
    edits.map(({ path, value }) => ({ path: ['root', ...path], value })),
  );
  return 'object' in applied ? (applied.object.root ?? null) : root;
}
