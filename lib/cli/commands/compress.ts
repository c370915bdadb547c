import { basename } from 'node:path';
import type { Command } from '../command.ts';
import { InterruptibleInput } from '../interruptible.ts';
import { print } from '../io.ts';
import { oneInputFlags, shortenAndPrint, startRecording } from '../shorten.ts';

export const command: Command<typeof oneInputFlags> = {
  usage: '[FILE] [flags]',
  options: oneInputFlags,
  commonFlags: ['budgetChars', 'budgetTokens', 'query', 'fields', 'command', 'exitCode', 'pin', 'keep', 'drop', 'json'],
  maxArgs: 1,
  examples: [
    'trc compress build.log',
    'npm test 2>&1 | trc compress --command "npm test" --budget-chars 2000',
    'trc compress invoices.json --query "overdue invoice of Contoso" --json',
    'trc compress junit.xml --record results.json --id test --exit-code 1',
  ],
  async run({ args: [file = '-'], flags }) {
    const recorder = await startRecording(flags, file === '-' ? 'stdin' : basename(file) || 'file', file);
    const input = new InterruptibleInput(file);
    const source = input.read();
    const outcome = await shortenAndPrint(recorder?.watch(source) ?? source, flags, print, () => input.wasInterrupted);
    await recorder?.end(flags.exitCode, outcome, input.wasInterrupted);
    input.endIfInterrupted();
    return flags.strict && outcome?.status === 'incomplete' ? 2 : 0;
  },
};
