import { InputError } from '../kubernetes/input-error.js';
import { formatPath, listAt, type Path } from '../kubernetes/paths.js';
import { printable, shorten } from '../kubernetes/text.js';
import { readDocuments, type Source, type YamlDocument } from '../kubernetes/yaml-documents.js';
import { compileRule, type Rule } from './compile-rule.js';
import { findConflicts } from './conflicts.js';
import { RuleSet } from './rule-set.js';
import { ruleSetSchema } from './rules-schema.js';
import { schemaCheck } from './schema-check.js';

const checkHeader = schemaCheck(ruleSetSchema({}));

/** Loads rules files as one set. The `InputError` has a line for every problem, with file, line and key. */
export function loadRules(sources: readonly Source[]): RuleSet {
  const problems = new Set<string>();
  const origins = new Map<Rule, (at: Path, problem: string) => void>();

  for (const source of sources) {
    for (const document of documentsOf(source, problems)) {
      const refuse = (at: Path, problem: string): void => {
        const key = at.length > 0 ? `${shorten(formatPath(at), 200)}: ` : '';
        problems.add(printable(`${document.locate(at)}: ${key}${problem}`));
      };
      for (const { at, message } of checkHeader(document.value)) refuse(at, message);
      listAt(document.value, ['rules']).forEach((entry, index) => {
        const refuseInRule = (at: Path, problem: string): void => refuse(['rules', index, ...at], problem);
        const problemsBefore = problems.size;
        const rule = compileRule(entry, refuseInRule);
        if (rule && problems.size === problemsBefore) origins.set(rule, refuseInRule);
      });
    }
  }

  const rules = [...origins.keys()];
  findConflicts(rules, (rule, at, problem) => origins.get(rule)?.(at, problem));
  if (problems.size > 0) throw new InputError([...problems].join('\n'));
  return new RuleSet(rules);
}

function documentsOf(source: Source, problems: Set<string>): YamlDocument[] {
  try {
    const documents = readDocuments(source).filter(({ value }) => value !== null);
    if (documents.length === 0) problems.add(`${source.name}: the file holds no RuleSet`);
    return documents;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.add(error.message);
    return [];
  }
}
