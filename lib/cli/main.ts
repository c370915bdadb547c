import { badOption, type ErrorCode, isCompressorError, messageOf } from '../base/errors.ts';
import { VERSION } from '../base/version.ts';
import { enableCompileCache } from '../config/v8.ts';
import { commandNamed, parseArguments } from './arguments.ts';
import type { Command } from './command.ts';
import { commands, DEFAULT_COMMAND } from './commands.ts';
import { print, warn } from './io.ts';

const CANNOT_START = 2;
/** The request was sound, but what it asks for is not there. */
const NOT_THERE: readonly ErrorCode[] = ['REF_UNKNOWN', 'REF_EXPIRED', 'REF_DAMAGED', 'STORE_UNAVAILABLE'];

async function main(words: readonly string[]): Promise<number> {
  const [first = ''] = words;
  if (first === '--version' || first === '-v') return print(`${VERSION}\n`).then(() => 0);

  if (words.length === 0) {
    throw badOption(`give a command (${Object.keys(commands).join(', ')}), or --results FILE to pack; see --help`);
  }

  const isNamed = /^[^-]/.test(first);
  const name = isNamed ? commandNamed(first) : DEFAULT_COMMAND;
  const { command }: { readonly command: Command } = await commands[name]();
  const given = parseArguments(command, words.slice(isNamed ? 1 : 0));
  if (given !== 'help') return command.run(given);

  (await import('#help')).printHelp(name, command, !isNamed);
  return 0;
}

function reportFailure(error: unknown): number {
  warn(isCompressorError(error) ? error.message : `internal error: ${messageOf(error)}`);
  return isCompressorError(error) && NOT_THERE.includes(error.code) ? 1 : CANNOT_START;
}

enableCompileCache();
main(process.argv.slice(2))
  .catch(reportFailure)
  .then((code) => {
    process.exitCode = code;
  });
