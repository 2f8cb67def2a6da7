#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { addBackfill } from './commands/backfill.js';
import { addCheck } from './commands/check.js';
import { addFind } from './commands/find.js';
import { addManifests } from './commands/manifests.js';
import { addMutate } from './commands/mutate.js';
import { EXIT, note, OutputClosed } from './commands/output.js';
import { addReview } from './commands/review.js';
import { addServe } from './commands/serve.js';
import { version } from './commands/version.js';
import { InputError } from './kubernetes/input-error.js';

const program = new Command('kube-usher')
  .description('A Kubernetes admission webhook for resources whose code you do not own.')
  .version(version)
  .addHelpText(
    'after',
    '\nExit codes: 0 success, 1 a denial or a finding, 2 a bad call, bad input or an unreachable cluster.',
  )
  .exitOverride();

for (const add of [addServe, addManifests, addReview, addMutate, addCheck, addBackfill, addFind])
  add(program);

// `print` reports a failed write. Unheard, the same error would also crash the process.
process.stdout.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  else if (!(error instanceof OutputClosed)) {
    if (error instanceof InputError) for (const line of error.message.split('\n')) note(`error: ${line}`);
    else console.error(error);
    process.exitCode = EXIT.badInput;
  }
}
// A half-started server or a hung credential plugin would keep the process alive.
process.stderr.write('', () => process.exit());
