import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseDuration } from '../../base/duration.js';
import type { JsonMap } from '../../base/json.js';
import { APP_NAME } from '../../base/product.js';
import { loadRules, markFoundInFolders } from '../../engine/load-rules.js';
import { preset, PRESET_NAMES } from '../../engine/presets.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { readObjects } from '../../kubernetes/manifests.js';
import { isValidName } from '../../kubernetes/names.js';
import type { Lookups } from '../../rules/framework/lookups.js';
import { readSources } from '../files.js';
import { printNote, type Format } from '../output.js';

// Flags that several commands share, and what they stand for.

/** Collects a flag's values in a list. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A parser for a flag that takes a number in a range. */
export function numberParser(minimum: number, maximum: number, integerOnly = true): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= minimum && value <= maximum && (!integerOnly || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(
      `Give a ${integerOnly ? 'whole ' : ''}number ${maximum === Infinity ? `of at least ${minimum}` : `from ${minimum} to ${maximum}`}.`,
    );
  };
}

/** A flag whose value is in milliseconds. */
export function durationOption(
  flags: string,
  description: string,
  fallback: string,
  [shortest, longest]: [string, string],
): Option {
  const parse = (text: string): number => {
    const [ms = NaN, minimum = 0, maximum = 0] = [text, shortest, longest].map(parseDuration);
    if (ms >= minimum && ms <= maximum) return ms;
    throw new InvalidArgumentError(`Give a duration from ${shortest} to ${longest}, such as ${fallback}.`);
  };
  return new Option(flags, description).argParser(parse).default(parse(fallback), fallback);
}

/** A parser for a flag that takes a namespace. */
export function parseNamespace(text: string): string {
  if (isValidName(text, 'label')) return text;
  throw new InvalidArgumentError('A namespace is at most 63 lower-case letters, digits and dashes.');
}

/** `-o`, for these formats. */
export function outputOption(...formats: Format[]): Option {
  return new Option('-o, --output <format>', 'output format').choices(formats);
}

/** `--install-namespace`. */
export function installNamespaceOption(): Option {
  return new Option('--install-namespace <name>', 'where kube-usher is installed; no rule applies there')
    .argParser(parseNamespace)
    .default(APP_NAME);
}

/** Ends a command's help with examples. */
export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

/** The flags that say which rules to use. */
export interface RulesFlags {
  rules?: string[];
  preset?: string[];
  installNamespace?: string;
}

/** Adds `--rules` and `--preset`. `fallback` tells the help what is used without them. */
export function withRulesFlags(command: Command, fallback = 'all presets'): Command {
  return command
    .option('--rules <file>', `a rules file or folder; repeatable (default: ${fallback})`, repeatable)
    .option('--preset <name>', `${PRESET_NAMES.join(', ')}; repeatable`, repeatable);
}

/** The rules that the flags name, if they name any. */
export async function loadRulesFromFlags(flags: RulesFlags): Promise<RuleSet | undefined> {
  const files = markFoundInFolders(await readSources(flags.rules), flags.rules ?? []);
  const sources = [...[...new Set(flags.preset)].map(preset), ...files];
  if (sources.length === 0) return undefined;
  const ruleSet = loadRules(sources, flags);
  for (const warning of ruleSet.warnings) printNote(`warning: ${warning}`);
  return ruleSet;
}

/** What a command says when it falls back on the presets. */
export const PRESETS_NOTE = `no --rules or --preset given, so using all presets: ${PRESET_NAMES.join(', ')}`;

/** The rules of every preset. */
export function loadAllPresets(): RuleSet {
  return loadRules(PRESET_NAMES.map(preset));
}

/** Says so when it falls back on the presets, since --rules is easily forgotten. */
export async function loadRulesOrPresets(flags: RulesFlags): Promise<RuleSet> {
  const given = await loadRulesFromFlags(flags);
  if (!given) printNote(PRESETS_NOTE);
  return given ?? loadAllPresets();
}

/** `--objects`. */
export function objectsOption(): Option {
  return new Option('--objects <file>', 'classes and namespaces for rules to look in; repeatable').argParser(
    repeatable,
  );
}

/** The objects in some files and folders. */
export async function readObjectFiles(paths?: string[]): Promise<JsonMap[]> {
  return readObjects(await readSources(paths), (warning) => printNote(`warning: ${warning}`));
}

/** Lookups in the files of `--objects`, if there are any. */
export async function loadLookups(ruleSet: RuleSet, files?: string[]): Promise<Lookups | undefined> {
  return files && staticLookups(ruleSet, await readObjectFiles(files));
}
