import { realpath } from 'node:fs/promises';
import { listAt, stringAt } from '../../base/paths.js';
import { loadRules, markFoundInFolders, type RulesSource } from '../../engine/load-rules.js';
import { preset, presetFile } from '../../engine/presets.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { readManifestDocuments } from '../../yaml/documents.js';
import type { RawRuleTest } from './schema.js';
import type { TestDocument } from './test-document.js';

/** A rule's name and where it is declared, for reporting the rules that no case exercises. */
export interface DeclaredRule {
  /** The file's real path and the rule's name, so it is the same for all tests that load the file, by any path. */
  id: string;
  name: string;
  /** `file:line`. */
  location: string;
}

/** The rules that a test names. */
export interface TestedRules {
  ruleSet: RuleSet;
  declared: DeclaredRule[];
}

/**
 * Loads a test's `rules` and `presets` as one set. On failure, it records problems on `document` and returns
 * `undefined`.
 */
export async function readTestedRules(
  document: TestDocument,
  { rules = [], presets = [] }: RawRuleTest,
  installNamespace: string,
): Promise<TestedRules | undefined> {
  const problemsBefore = document.problems.length;
  if (rules.length + presets.length === 0)
    document.refuse([], 'the test names no rules; give rules or presets');
  const byFile = new Map<string, RulesSource>(presets.map((name) => [presetFile(name), preset(name)]));
  for (const [index, givenPath] of rules.entries()) {
    const sources = (await document.readSourcesAt(['rules', index], givenPath)) ?? [];
    for (const source of markFoundInFolders(sources, [document.resolvePath(givenPath)]))
      byFile.set(await realpath(source.name).catch(() => source.name), source);
  }
  if (document.problems.length > problemsBefore) return undefined;

  const ruleSet = await document.catchInputError([rules.length > 0 ? 'rules' : 'presets'], () =>
    loadRules([...byFile.values()], { installNamespace }),
  );
  return (
    ruleSet && { ruleSet, declared: [...byFile].flatMap(([file, source]) => rulesDeclaredIn(file, source)) }
  );
}

function rulesDeclaredIn(file: string, source: RulesSource): DeclaredRule[] {
  return readManifestDocuments(source).flatMap((document) =>
    listAt(document.value, ['rules'])
      .map((rule, index) => {
        const name = stringAt(rule, ['name']);
        return { id: `${file}#${name}`, name, location: document.locate(['rules', index]) };
      })
      // Skip entries with no name: the file may also hold a RuleTest, whose `rules` are paths.
      .filter(({ name }) => name !== ''),
  );
}
