import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';

/** A recipe in examples/: the flag for its rules, and the objects of its input and output. */
export function recipe(name) {
  const objectsIn = (file) =>
    parseAllDocuments(readFileSync(`examples/${name}/${file}.yaml`, 'utf8')).map((document) =>
      document.toJS(),
    );
  return {
    flag: `--rules=examples/${name}/rules.yaml`,
    input: objectsIn('input'),
    output: objectsIn('output'),
  };
}
