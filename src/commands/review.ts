import type { Command } from 'commander';
import { InputError, ReportedError } from '../base/errors.js';
import { review } from '../webhook/review.js';
import { MAX_REVIEW_BYTES } from '../webhook/read-review.js';
import { readSource } from './files.js';
import {
  loadLookups,
  installNamespaceOption,
  objectsOption,
  outputOption,
  loadRulesOrPresets,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags/common.js';
import { EXIT, printData } from './output.js';

interface ReviewFlags extends RulesFlags {
  objects?: string[];
  output: 'json' | 'yaml';
}

/** Adds `kube-usher review`. */
export function addReview(program: Command): void {
  const command = program
    .command('review')
    .description('answer an AdmissionReview, with both phases in one response')
    .argument('<file>', 'the review as JSON, or - for standard input');
  withRulesFlags(command)
    .addOption(objectsOption())
    .addOption(installNamespaceOption())
    .addOption(outputOption('json', 'yaml').default('json'));
  withExamples(
    command,
    'kube-usher review examples/reviews/application-create.json',
    "kube-usher review review.json | jq '.response.patch | @base64d | fromjson'",
  ).action(run);
}

async function run(file: string, flags: ReviewFlags): Promise<void> {
  const ruleSet = await loadRulesOrPresets(flags);
  const lookups = await loadLookups(ruleSet, flags.objects);
  const { name, text } = await readSource(file, MAX_REVIEW_BYTES);
  const reply = await review(ruleSet, text, { lookups, installNamespace: flags.installNamespace }).catch(
    (error: unknown) => {
      throw error instanceof ReportedError ? new InputError(`${name}: ${error.message}`) : error;
    },
  );
  if (!reply.response.allowed) process.exitCode = EXIT.finding;
  await printData(flags.output, reply);
}
