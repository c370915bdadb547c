import { cac } from 'cac';
import { flagOf } from '../base/option-names.ts';
import type { Option } from '../options/option.ts';
import type { Command } from './command.ts';
import type { CommandName } from './commands.ts';

type Flag = readonly [key: string, option: Option<unknown, unknown>];

interface Section {
  readonly title?: string;
  readonly body: string;
}

const SUMMARIES: Readonly<Record<CommandName, string>> = {
  pack: 'Fit a document of tool results under a budget',
  compress: 'Shorten raw output from a file or stdin',
  run: 'Run a program and shorten what it prints',
  history: "Shorten the tool results in a model's request",
  restore: 'Print an original, or a part of it',
  list: 'List the originals that are held',
  stats: 'Show what was saved, restored and is held',
  reset: 'Forget all originals and statistics',
  install: 'Set up agent hosts',
  uninstall: 'Undo install',
  doctor: 'Check that the set-up works',
  mcp: 'Serve restore, compress, pack and stats over MCP',
  proxy: 'Run an MCP server and shorten its results',
  hook: 'Answer one event of an agent host',
};

/**
 * Prints a command's help: its common flags first, then the others, and the limits in a section of their own. The
 * program's front page also lists the commands.
 */
export function printHelp(name: CommandName, command: Command, isFrontPage: boolean): void {
  const cli = cac('trc');
  const page = cli.usage(`${isFrontPage ? `[${name}]` : name} ${command.usage}`).globalCommand;
  if (isFrontPage) for (const [other, summary] of Object.entries(SUMMARIES)) cli.command(other, summary);
  for (const example of command.examples) page.example(`  $ ${example}`);

  const { common, others, limits } = groupsOf(command);
  for (const flag of [...common, ...others]) page.option(...rowOf(flag));
  if (isFrontPage) page.option('--version', 'Print the version');
  page.option('-h, --help', 'Display this message');
  const firstLimit = page.options.length;
  for (const flag of limits) page.option(...rowOf(flag));

  page.helpCallback = (sections) => [
    { body: SUMMARIES[name] },
    ...sections.flatMap((one) => reworded(one, firstLimit)),
  ];
  page.outputHelp();
}

/** A limit is a flag that takes a number, unless it is one of the common ones. */
function groupsOf({ options, commonFlags = [] }: Command): Record<'common' | 'others' | 'limits', Flag[]> {
  const flags = Object.entries(options);
  const rest = flags.filter(([key]) => !commonFlags.includes(key));
  return {
    common: commonFlags.flatMap((common) => flags.filter(([key]) => key === common)),
    others: rest.filter(([, { placeholder }]) => placeholder !== 'N'),
    limits: rest.filter(([, { placeholder }]) => placeholder === 'N'),
  };
}

function rowOf([key, { placeholder, help, fallback }]: Flag): [flag: string, about: string] {
  const shownDefault = typeof fallback === 'number' || typeof fallback === 'string' ? ` (default: ${fallback})` : '';
  return [placeholder ? `${flagOf(key)} <${placeholder}>` : flagOf(key), help + shownDefault];
}

/** Leaves out cac's title line and its line of advice for each command, and splits its one list of flags in two. */
function reworded({ title, body }: Section, firstLimit: number): Section[] {
  // cac takes `--no-store` for the negation of a switch that is on.
  const lines = body.split('\n').map((line) => line.replace(' (default: true)', '').trimEnd());
  const section = (heading: string, part: readonly string[]): Section[] =>
    part.length > 0 ? [{ title: heading, body: part.join('\n') }] : [];
  if (title === 'Commands') return section('Commands (each has its own --help)', lines);
  if (title === 'Options') {
    return [...section(title, lines.slice(0, firstLimit)), ...section('Limits', lines.slice(firstLimit))];
  }
  return title === 'Usage' || title === 'Examples' ? section(title, lines) : [];
}
