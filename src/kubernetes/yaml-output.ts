import { stringify } from 'yaml';

/** YAML that every reader takes the same way: text that any version would read as another type is quoted. */
export function toYaml(...documents: unknown[]): string {
  return documents
    .map((document) =>
      stringify(document, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false }),
    )
    .join('---\n');
}
