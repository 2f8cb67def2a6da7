import { writeFilesAtomically } from '../../base/write-files-atomically.js';
import { isJsonText } from '../../yaml/documents.js';
import { toYaml } from '../../yaml/output.js';
import { withByteOrderMark } from './file-text.js';
import type { Inputs } from './inputs.js';
import { mutateManifests, type MutatedFile, type MutateOptions } from './mutate-manifests.js';

/** Options for `mutateFiles`. */
export interface MutateFilesOptions extends MutateOptions {
  /** Rewrites the files that change, unless anything is denied. */
  inPlace?: boolean;
}

/** The result of `mutateFiles`: all files, those whose text changed, and whether any manifest was denied. */
export interface MutatedFiles {
  files: MutatedFile[];
  changed: MutatedFile[];
  isDenied: boolean;
}

/** Runs the rules over the inputs. With `inPlace`, every file is evaluated before any is written. */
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

/** Joins the files into one stream of YAML documents. A single file is returned in its own format. */
export function toYamlStream(files: readonly MutatedFile[]): string {
  const [first] = files;
  if (first && files.length === 1) return withByteOrderMark(first.source, first.text);
  // Convert JSON files to YAML, since kubectl parses a whole stream as JSON if it starts with "{".
  const texts = files.map(({ text, objects }) =>
    isJsonText(text) ? objects.map((object) => toYaml(object)).join('---\n') : text,
  );
  // Add no line break after the last file, since that would change the value of a final `|` block scalar.
  return texts
    .map((text, index) => {
      const separator = index === 0 || /^---\s/.test(text) ? '' : '---\n';
      return separator + text + (text.endsWith('\n') || index === texts.length - 1 ? '' : '\n');
    })
    .join('');
}
