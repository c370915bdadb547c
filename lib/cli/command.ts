import type { Given, OptionTable } from '../options/option.ts';

export interface CommandLine<Table extends OptionTable> {
  /** The words that are not flags, as typed. */
  readonly args: readonly string[];
  /** The words after `--`, for a command that takes a program. */
  readonly program: readonly string[];
  readonly flags: Given<Table>;
}

/** What each module in `commands/` exports as `command`. */
export interface Command<Table extends OptionTable = OptionTable> {
  /** What follows the command's name in help. */
  readonly usage: string;
  readonly options: Table;
  /** The keys of the few options that most people use. Help lists them first, in this order. */
  readonly commonFlags?: readonly string[];
  readonly examples: readonly string[];
  /** The most words that may stand outside flags. None by default. */
  readonly maxArgs?: number;
  readonly takesProgram?: boolean;
  /** Resolves to the exit code. A `CompressorError` becomes one line on stderr and the code that `main.ts` gives it. */
  run(given: CommandLine<Table>): Promise<number>;
}
