import { catchInputError, InputError } from '../base/errors.js';
import { isMap, type Json } from '../base/json.js';
import { childAt, formatPath, listAt, stringAt, type Path } from '../base/paths.js';
import { escapeControlChars, truncate } from '../base/text.js';
import { nameOf } from '../kubernetes/objects.js';
import { readDocuments, type Source, type YamlDocument } from '../yaml/documents.js';
import { compileRule, type Diagnostics } from './compile-rule.js';
import type { Rule } from './rule.js';
import { findConflicts, otherRulesFor } from './conflicts.js';
import { RuleSet } from './rule-set.js';
import { RULE_TEST_KIND, ruleSetSchema } from './rules-schema.js';
import { createValidator } from './schema-check.js';
import { protectedNamespaces } from './scope.js';

const checkHeader = createValidator(ruleSetSchema({}));

/** Options for `loadRules`. */
export interface LoadOptions {
  /** The namespace that kube-usher is installed in. No rule applies there, so a rule that lists it gets a warning. */
  installNamespace?: string;
}

/** A rules file. */
export interface RulesSource extends Source {
  /** The file was found in a folder rather than named by the user, so it is no error if it holds only tests. */
  isFoundInFolder?: boolean;
}

/** Sets `isFoundInFolder` on every source that is not among the paths that the user `named`. */
export function markFoundInFolders(sources: readonly Source[], named: readonly string[]): RulesSource[] {
  const names = named.map((path) => (path === '-' ? 'stdin' : path));
  return sources.map((source) => ({ ...source, isFoundInFolder: !names.includes(source.name) }));
}

/** One parsed RuleSet. `locate` says where a key is, for messages. */
export type RuleSetSource = Pick<YamlDocument, 'value' | 'locate'>;

/** Loads rules files as one set. Throws an `InputError` that lists every problem with its file, line and key. */
export function loadRules(sources: readonly RulesSource[], options: LoadOptions = {}): RuleSet {
  const problems = new Set<string>();
  // A generator, so that each file's problems are listed together.
  function* documents(): Generator<RuleSetSource> {
    let hasRuleSet = false;
    for (const source of sources) {
      const found = documentsOf(source, problems);
      hasRuleSet ||= found.length > 0;
      yield* found;
    }
    // A folder that holds only tests is an error, not an empty rule set.
    if (!hasRuleSet && problems.size === 0)
      for (const source of sources) problems.add(onlyTestsMessage(source));
  }
  return loadParsedRules(documents(), options, problems);
}

/** Works like `loadRules`, on RuleSets that are already parsed. `problems` holds those found while parsing. */
export function loadParsedRules(
  documents: Iterable<RuleSetSource>,
  { installNamespace }: LoadOptions,
  problems = new Set<string>(),
): RuleSet {
  const warnings = new Set<string>();
  const diagnosticsByRule = new Map<Rule, Diagnostics>();
  const declared: Rule[][] = [];

  for (const document of documents) {
    const diagnosticsAt = (...start: Path): Diagnostics => {
      const line = (at: Path, problem: string): string => {
        const path = [...start, ...at];
        const key = path.length > 0 ? `${truncate(formatPath(path), 200)}: ` : '';
        return escapeControlChars(`${document.locate(path)}: ${key}${problem}`);
      };
      return {
        refuse: (at, problem) => problems.add(line(at, problem)),
        warn: (at, problem) => warnings.add(line(at, problem)),
      };
    };
    for (const { at, message } of checkHeader(document.value)) diagnosticsAt().refuse(at, message);
    listAt(document.value, ['rules']).forEach((entry, index) => {
      const diagnostics = diagnosticsAt('rules', index);
      const problemsBefore = problems.size;
      const parts = compileRule(withModeOf(document.value, entry), diagnostics, nameOf(document.value));
      if (problems.size > problemsBefore) return;
      declared.push(parts);
      for (const rule of parts) diagnosticsByRule.set(rule, diagnostics);
    });
  }

  const rules = declared.flat();
  findConflicts(declared, (rule, at, problem) => diagnosticsByRule.get(rule)?.refuse(at, problem));
  if (problems.size > 0) throw new InputError([...problems].join('\n'));
  for (const [rule, { warn }] of diagnosticsByRule) warnOfExcludedNamespaces(rule, warn, installNamespace);
  for (const [rule, { warn }] of diagnosticsByRule)
    rule.ruleType.warnAcrossRules?.(rule, otherRulesFor(rule, rules), (at, problem) =>
      warn([rule.type, ...at], problem),
    );
  return new RuleSet(rules, [...warnings]);
}

/** Writes a RuleSet's `mode` into a rule that has none, since an install keeps only the rules. */
function withModeOf(ruleSet: Json, rule: Json): Json {
  return isMap(rule) && childAt(ruleSet, 'mode') === 'warn' ? { ...rule, mode: rule.mode ?? 'warn' } : rule;
}

function warnOfExcludedNamespaces(rule: Rule, warn: Diagnostics['warn'], installNamespace?: string): void {
  rule.namespaces?.forEach((name, index) => {
    if (protectedNamespaces(installNamespace).includes(name))
      warn(
        ['namespaces', index],
        `no rule applies in ${name}, so that the cluster can recover without the webhook`,
      );
    else if (rule.excludeNamespaces.includes(name))
      warn(['namespaces', index], `${name} is in excludeNamespaces too, so the rule does not apply there`);
  });
}

function onlyTestsMessage({ name }: Source): string {
  return `${name}: the file holds a ${RULE_TEST_KIND} and no RuleSet; run it with "kube-usher test"`;
}

function documentsOf(source: RulesSource, problems: Set<string>): YamlDocument[] {
  const all = catchInputError(
    () => readDocuments(source),
    (problem) => problems.add(problem),
  );
  if (!all) return [];
  const documents = all.filter(({ value }) => value !== null);
  if (documents.length === 0) problems.add(`${source.name}: the file holds no RuleSet`);
  const ruleSets = documents.filter(({ value }) => stringAt(value, ['kind']) !== RULE_TEST_KIND);
  if (documents.length > 0 && ruleSets.length === 0 && !source.isFoundInFolder)
    problems.add(onlyTestsMessage(source));
  return ruleSets;
}
