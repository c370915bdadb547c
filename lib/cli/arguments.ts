// cac reads the command line. Left alone it would change some of the words, so this file hides those from it.
import { type CAC, cac } from 'cac';
import { badOption } from '../base/errors.ts';
import { flagOf } from '../base/option-names.ts';
import { checkOptions, type OptionTable, quoted } from '../options/option.ts';
import type { Command, CommandLine } from './command.ts';
import { type CommandName, commands } from './commands.ts';

/**
 * Goes in front of each value and argument. Without it cac makes a number of `007`, `12e3` and the empty text, takes
 * `-1` for a flag and drops `-`. No real word can hold this character.
 */
const MARK = '\0';
const unmarked = (word: string): string => word.slice(MARK.length);

/**
 * cac gets each flag's name in hex. Otherwise it reads meaning into the spelling: `--no-json` and `--json.x` set `--json`,
 * `--budgetChars` passes for `--budget-chars`, and a switch with a hyphen swallows the next word.
 */
const encoded = (flag: string): string => Buffer.from(flag).toString('hex');
const decoded = (name: string): string => Buffer.from(name, 'hex').toString();

/** What follows a flag is its value, unless it looks like the next flag or the end of the flags. */
const LOOKS_LIKE_FLAG = /^--(?:[a-z]|$)/;
const HELP_FLAGS = ['--help', '-h'];

/** The command that a word names. cac raises no error for an unknown one. */
export function commandNamed(word: string): CommandName {
  const cli = cac();
  for (const name of Object.keys(commands)) cli.command(name);
  const { matchedCommandName } = parse(cli, [word]);
  if (!matchedCommandName) throw badOption(`unknown command ${JSON.stringify(word)}; see --help`);
  return matchedCommandName as CommandName;
}

/** Reads a command's words, or throws a usage error that names the one at fault. */
export function parseArguments(command: Command, words: readonly string[]): CommandLine<OptionTable> | 'help' {
  const keys = new Map(Object.keys(command.options).map((key) => [flagOf(key), key]));
  const takesValue = (flag = ''): boolean => command.options[keys.get(flag) ?? '']?.placeholder !== undefined;
  const cli = cac();
  for (const flag of keys.keys()) cli.option(`--${encoded(flag)}${takesValue(flag) ? ' <value>' : ''}`, '');
  const { '--': afterDashes, ...found } = parse(cli, hidden(words, takesValue)).options;

  // cac's own checks stop at a message in its words, and may quote a value, which can be a secret.
  const typedValues: [key: string, texts: string[]][] = [];
  for (const [name, value] of Object.entries(found)) {
    const typed = decoded(name);
    if (HELP_FLAGS.includes(typed)) return 'help';
    const [flag = ''] = typed.split('=');
    const key = keys.get(flag);
    if (key === undefined) throw badOption(`unknown flag ${quoted(flag)}; see --help`);
    if (flag !== typed) throw badOption(`${flag} takes no value`);
    // A repeated flag gives a list, and a flag with no value gives `true`.
    const values: (string | true)[] = [value].flat();
    if (takesValue(flag) && values.includes(true)) {
      throw badOption(`${flag} needs a value; write ${flag}=VALUE for one that starts with two dashes`);
    }
    typedValues.push([key, values.map((one) => (one === true ? '' : unmarked(one)))]);
  }
  const flags = readFlags(command.options, typedValues);

  const args = [...cli.args.map(unmarked), ...(command.takesProgram ? [] : afterDashes)];
  const extra = args[command.maxArgs ?? 0];
  if (extra !== undefined) {
    const remedy = command.takesProgram ? 'put -- before the program' : 'see --help';
    throw badOption(`unexpected argument ${quoted(extra)}; ${remedy}`);
  }
  return { args, flags, program: command.takesProgram ? afterDashes : [] };
}

function parse(cli: CAC, words: readonly string[]): CAC {
  cli.parse(['node', 'trc', ...words], { run: false });
  return cli;
}

/** The words in a form that cac leaves alone. It already does so with those after `--`. */
function hidden(words: readonly string[], takesValue: (flag: string | undefined) => boolean): string[] {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  return words.map((word, at) => {
    if (at >= end) return word;
    const isFlag = takesValue(words[at - 1]) ? LOOKS_LIKE_FLAG.test(word) : /^-./s.test(word);
    if (!isFlag) return MARK + word;
    const [flag = '', value] = word.split(/=(.*)/s);
    // cac would make an argument of the `x` in `--json=x`, so after a switch it stays a part of the name.
    return value !== undefined && takesValue(flag) ? `--${encoded(flag)}=${MARK}${value}` : `--${encoded(word)}`;
  });
}

function readFlags(table: OptionTable, typed: readonly [string, string[]][]): CommandLine<OptionTable>['flags'] {
  const entries = typed.map(([key, texts]) => {
    const values = texts.map((text) => table[key]?.fromText(text));
    if (table[key]?.repeats) return [key, values.flat()];
    if (values.length > 1) throw badOption(`${flagOf(key)} is given more than once`);
    return [key, values[0]];
  });
  return checkOptions(table, Object.fromEntries(entries), flagOf);
}
