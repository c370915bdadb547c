import { parseArgs } from 'node:util';
import { badOption } from '../base/errors.ts';
import { flagOf } from '../base/option-names.ts';
import { checkOptions, type OptionTable, quoted } from '../options/option.ts';
import type { Command, CommandLine } from './command.ts';

/** What follows a flag is its value, unless it looks like the next flag or the end of the flags. */
const LOOKS_LIKE_FLAG = /^--(?:[a-z]|$)/;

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
    if (key === undefined) throw badOption(`unknown flag ${quoted(flag)}; see --help`);
    if (!takesValue(key) && token.inlineValue) throw badOption(`${flag} takes no value`);
    if (takesValue(key) && !token.inlineValue && LOOKS_LIKE_FLAG.test(token.value ?? '--')) {
      throw badOption(`${flag} needs a value; write ${flag}=VALUE for one that starts with two dashes`);
    }
    typed.set(key, [...(typed.get(key) ?? []), token.value ?? '']);
  }

  const flags = readFlags(command.options, typed);
  const extra = args[command.maxArgs ?? 0];
  if (extra !== undefined) {
    const remedy = command.takesProgram ? 'put -- before the program' : 'see --help';
    throw badOption(`unexpected argument ${quoted(extra)}; ${remedy}`);
  }
  return { args, flags, program };
}

function readFlags(table: OptionTable, typed: ReadonlyMap<string, string[]>): CommandLine<OptionTable>['flags'] {
  const entries = [...typed].map(([key, texts]) => {
    const values = texts.map((text) => table[key]?.fromText(text));
    if (table[key]?.repeats) return [key, values.flat()];
    if (values.length > 1) throw badOption(`${flagOf(key)} is given more than once`);
    return [key, values[0]];
  });
  return checkOptions(table, Object.fromEntries(entries), flagOf);
}

type HelpRow = readonly [name: string, about: string];

/** A command's help. With `commands`, their names and summaries, it is the program's front page. */
export function helpOf(name: string, summary: string, command: Command, commands?: readonly HelpRow[]): string {
  const flags = Object.entries(command.options).map(([key, { placeholder, help, fallback }]): HelpRow => {
    const shownDefault = typeof fallback === 'number' || typeof fallback === 'string' ? ` (default: ${fallback})` : '';
    return [placeholder ? `${flagOf(key)} <${placeholder}>` : flagOf(key), help + shownDefault];
  });
  if (commands) flags.push(['--version', 'Print the version']);
  flags.push(['-h, --help', 'Display this message']);

  const usage = `$ trc ${commands ? `[${name}]` : name} ${command.usage}`.trim();
  const examples = command.examples.map((example) => `$ ${example}`);
  const sections = [
    `${summary}\n`,
    section('Usage', [usage]),
    ...(commands ? [section('Commands (each has its own --help)', inColumns(commands))] : []),
    section('Options', inColumns(flags)),
    section('Examples', examples),
  ];
  return sections.join('\n');
}

const section = (title: string, lines: readonly string[]): string => `${title}:\n  ${lines.join('\n  ')}\n`;

function inColumns(rows: readonly HelpRow[]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, about]) => `${name.padEnd(width)}  ${about}`);
}
