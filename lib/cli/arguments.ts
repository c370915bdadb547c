import { parseArgs } from 'node:util';
import { CompressorError } from '../base/errors.ts';
import { flagOf } from '../base/option-names.ts';
import type { OptionTable } from '../options/option.ts';
import { checkOptions, quoted } from '../options/read.ts';
import type { Command, CommandLine } from './command.ts';

/** What follows a flag is its value, unless it looks like the next flag or the end of the flags. */
const LOOKS_LIKE_FLAG = /^--(?:[a-z]|$)/;

const usageError = (message: string): CompressorError => new CompressorError('BAD_OPTION', message);

/** Reads a command's words, or throws a usage error that names the one at fault. */
export function parseArguments(command: Command, words: readonly string[]): CommandLine<OptionTable> | 'help' {
  const keys = new Map(Object.keys(command.options).map((key) => [flagOf(key), key]));
  const takesValue = (key: string): boolean => command.options[key]?.placeholder !== undefined;
  const options = Object.fromEntries(
    [...keys].map(([flag, key]) => [flag.slice(2), { type: takesValue(key) ? 'string' : 'boolean' } as const]),
  );
  // Strict mode would refuse `--exit-code -1`, and its messages quote a value, which may be a secret.
  const { tokens } = parseArgs({ args: [...words], options, strict: false, tokens: true });

  const typed = new Map<string, string[]>();
  const args: string[] = [];
  const program: string[] = [];
  let positionals = args;
  for (const token of tokens) {
    if (token.kind === 'positional') positionals.push(token.value);
    if (token.kind === 'option-terminator' && command.takesProgram) positionals = program;
    if (token.kind !== 'option') continue;

    const word = words[token.index] ?? '';
    if (word === '--help' || word === '-h') return 'help';
    const [flag = ''] = word.split('=');
    const key = keys.get(flag);
    if (key === undefined) throw usageError(`unknown flag ${quoted(flag)}; see --help`);
    if (!takesValue(key) && token.inlineValue) throw usageError(`${flag} takes no value`);
    if (takesValue(key) && !token.inlineValue && LOOKS_LIKE_FLAG.test(token.value ?? '--')) {
      throw usageError(`${flag} needs a value; write ${flag}=VALUE for one that starts with two dashes`);
    }
    typed.set(key, [...(typed.get(key) ?? []), token.value ?? '']);
  }

  const flags = readFlags(command.options, typed);
  const extra = args[command.maxArgs ?? 0];
  if (extra !== undefined) {
    const remedy = command.takesProgram ? 'put -- before the program' : 'see --help';
    throw usageError(`unexpected argument ${quoted(extra)}; ${remedy}`);
  }
  return { args, flags, program };
}

function readFlags(table: OptionTable, typed: ReadonlyMap<string, string[]>): CommandLine<OptionTable>['flags'] {
  const entries = [...typed].map(([key, texts]) => {
    const values = texts.map((text) => table[key]?.fromText(text));
    if (table[key]?.repeats) return [key, values.flat()];
    if (values.length > 1) throw usageError(`${flagOf(key)} is given more than once`);
    return [key, values[0]];
  });
  return checkOptions(table, Object.fromEntries(entries), flagOf);
}
