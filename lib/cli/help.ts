import { flagOf } from '../base/option-names.ts';
import type { Command } from './command.ts';

type Row = readonly [name: string, about: string];

/** A command's help. With `commands`, their names and summaries, it is the program's front page. */
export function helpOf(name: string, summary: string, command: Command, commands?: readonly Row[]): string {
  const flags = Object.entries(command.options).map(([key, { placeholder, help, fallback }]): Row => {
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

function inColumns(rows: readonly Row[]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, about]) => `${name.padEnd(width)}  ${about}`);
}
