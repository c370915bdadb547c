import { cac } from 'cac';
import { flagOf } from '../base/option-names.ts';
import type { Command } from './command.ts';

/** Prints a command's help. With `others`, the commands by name and summary, it is the program's front page. */
export function printHelp(name: string, summary: string, command: Command, others?: [string, string][]): void {
  const cli = cac('trc').usage(`${others ? `[${name}]` : name} ${command.usage}`.trim());
  for (const [key, { placeholder, help, fallback }] of Object.entries(command.options)) {
    const shownDefault = typeof fallback === 'number' || typeof fallback === 'string' ? ` (default: ${fallback})` : '';
    cli.option(placeholder ? `${flagOf(key)} <${placeholder}>` : flagOf(key), help + shownDefault);
  }
  if (others) cli.option('--version', 'Print the version');
  for (const example of command.examples) cli.example(`  $ ${example}`);
  cli.help(([, ...sections]) => {
    const list = others?.map(([other, about]) => `  ${other.padEnd(10)} ${about}`).join('\n');
    const commands = list ? [{ title: 'Commands (each has its own --help)', body: list }] : [];
    // cac gives every `--no-…` switch a default of true, which reads as the opposite of what happens.
    const tidied = sections.map((section) => ({
      ...section,
      body: section.body.replace(/ (?:\(default: true\))?$/gm, ''),
    }));
    return [{ body: summary }, ...tidied.slice(0, 1), ...commands, ...tidied.slice(1)];
  });
  cli.outputHelp();
}
