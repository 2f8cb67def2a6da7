import { writeFilesAtomically } from '../../base/write-files-atomically.js';
import { isJsonText } from '../../yaml/documents.js';
import { toYaml } from '../../yaml/output.js';
import { withByteOrderMark } from './file-text.js';
import type { Inputs } from './inputs.js';
import { mutateManifests, type MutatedFile, type MutateOptions } from './mutate-manifests.js';

/** How to judge files, and whether to write them. */
export interface MutateFilesOptions extends MutateOptions {
  /** Rewrites the files that change, unless anything is denied. */
  inPlace?: boolean;
}

/** All files after the rules, those whose text changed, and whether anything was denied. */
export interface MutatedFiles {
  files: MutatedFile[];
  changed: MutatedFile[];
  isDenied: boolean;
}

/** Runs the rules over the inputs. Every file is judged before any is written. */
export async function mutateFiles(inputs: Inputs, options: MutateFilesOptions): Promise<MutatedFiles> {
  const files = await mutateManifests(inputs.files, {
    ...options,
    kustomizeTargets: inputs.kustomizeTargets,
  });
  const changed = files.filter(({ source, text }) => text !== source.text);
  const isDenied = files.some((file) => file.isDenied);
  if (options.inPlace && !isDenied)
    await writeFilesAtomically(
      changed.map(({ source, text }) => ({ path: source.name, text: withByteOrderMark(source, text) })),
    );
  return { files, changed, isDenied };
}

/** The files as one stream of YAML documents. */
export function toYamlStream(files: readonly MutatedFile[]): string {
  const [first] = files;
  if (first && files.length === 1) return withByteOrderMark(first.source, first.text);
  // kubectl takes a stream that starts with "{" for JSON throughout.
  const texts = files.map(({ text, objects }) =>
    isJsonText(text) ? objects.map((object) => toYaml(object)).join('---\n') : text,
  );
  // The last file ends as it did: a line break would add a newline to a final `|` block.
  return texts
    .map((text, index) => {
      const separator = index === 0 || /^---\s/.test(text) ? '' : '---\n';
      return separator + text + (text.endsWith('\n') || index === texts.length - 1 ? '' : '\n');
    })
    .join('');
}
