import type { Command } from '../command.ts';
import { readInput } from '../io.ts';
import { shortenAndPrint, shortenFlags } from '../shorten.ts';

export const command: Command<typeof shortenFlags> = {
  usage: '[FILE] [flags]',
  options: shortenFlags,
  maxArgs: 1,
  examples: [
    'trc compress build.log',
    'npm test 2>&1 | trc compress --command "npm test" --budget-chars 2000',
    'trc compress reply.json --json --no-store',
  ],
  async run({ args: [file = '-'], flags }) {
    const isComplete = await shortenAndPrint(readInput(file), flags);
    return flags.strict && !isComplete ? 2 : 0;
  },
};
