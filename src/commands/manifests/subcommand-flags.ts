import type { Command } from 'commander';
import { InputError } from '../../base/errors.js';

/**
 * Makes a command pass all flags on to its subcommand, even those whose names the two share. Commander's own setting
 * for this would have to be on the whole program, which would stop `--version` from working after a command.
 */
export function leaveFlagsToSubcommands(command: Command): void {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const [, next] = command.parent?.args ?? [];
    const isForSubcommand = command.commands.some((subcommand) => subcommand.name() === next);
    return isForSubcommand ? { operands: [], unknown: args } : parseOptions(args);
  };
  command.hook('preSubcommand', (_command, subcommand) => {
    const misplacedOption = command.options.find(
      (option) => command.getOptionValueSource(option.attributeName()) === 'cli',
    );
    if (misplacedOption)
      throw new InputError(`put --${misplacedOption.name()} after "${command.name()} ${subcommand.name()}"`);
  });
}
