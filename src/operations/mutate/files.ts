import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { writeWhole } from '../../base/write-whole.js';
import { sameKind, typeOf } from '../../kubernetes/objects.js';
import { NAMESPACES } from '../../rules/namespace.js';
import { isJsonText, type Source } from '../../yaml/documents.js';
import { toYaml } from '../../yaml/output.js';
import { manifestMutator, type Judged, type MutatedFile, type MutateOptions } from './mutate.js';

export interface MutateFilesOptions extends MutateOptions {
  /** Rewrites the files that change, unless anything is denied. */
  inPlace?: boolean;
  /** Is told of every manifest, before anything is written. */
  onJudged: (manifests: Judged[]) => void;
}

export interface MutatedFiles {
  files: MutatedFile[];
  changed: MutatedFile[];
  isDenied: boolean;
}

/** Every file is read and judged before any is written, and the `InputError` names every bad one. */
export async function mutateFiles(
  sources: readonly Source[],
  options: MutateFilesOptions,
): Promise<MutatedFiles> {
  const mutate = manifestMutator({ ...options, namespaces: await namespacesIn(sources, options) });
  const files: MutatedFile[] = [];
  const problems: string[] = [];
  for (const source of sources) {
    try {
      files.push(await mutate(source));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length > 0) throw new InputError(problems.join('\n'));

  const manifests = files.flatMap((file) => file.manifests);
  options.onJudged(manifests);
  const changed = files.filter(({ source, text }) => text !== source.text);
  const isDenied = manifests.some(({ result }) => result.denial);
  if (options.inPlace && !isDenied)
    await writeWhole(changed.map(({ source, text }) => ({ path: source.name, text })));
  return { files, changed, isDenied };
}

/** The Namespaces among the files, as the rules leave them, if any rule looks at Namespaces. */
async function namespacesIn(sources: readonly Source[], options: MutateOptions): Promise<JsonMap[]> {
  if (!options.ruleSet.watches().some((watch) => sameKind(watch, NAMESPACES))) return [];
  const mutate = manifestMutator(options);
  const found: JsonMap[] = [];
  for (const source of sources.filter(({ text }) => text.includes(NAMESPACES.kind))) {
    // A bad file is reported when its turn comes.
    const { manifests = [] } = await mutate(source).catch(() => ({ manifests: undefined }));
    found.push(
      ...manifests
        .map(({ result }) => result.object)
        .filter((object) => sameKind(typeOf(object), NAMESPACES)),
    );
  }
  return found;
}

/** The files as one stream of YAML documents. */
export function concatenate(files: readonly MutatedFile[]): string {
  if (files.length === 1) return files[0]?.text ?? '';
  // kubectl takes a stream that starts with "{" for JSON throughout.
  const texts = files.map(({ text, manifests }) =>
    isJsonText(text) ? toYaml(...manifests.map(({ result }) => result.object)) : text,
  );
  return texts
    .map(
      (text, index) =>
        (index === 0 || /^---\s/.test(text) ? '' : '---\n') + (text.endsWith('\n') ? text : `${text}\n`),
    )
    .join('');
}
