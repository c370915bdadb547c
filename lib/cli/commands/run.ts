import { basename } from 'node:path';
import { quote } from 'shell-quote';
import { badOption, messageOf } from '../../base/errors.ts';
import { loadConfiguration } from '../../config/settings.ts';
import { LARGE_BYTES, prepareFor } from '../../config/v8.ts';
import { Program } from '../../exec/program.ts';
import type { Outcome } from '../../operations/outcome.ts';
import type { ByteSource } from '../../operations/read.ts';
import type { Command } from '../command.ts';
import { print, warn } from '../io.ts';
import { eraseProgress, isWatched, withProgress } from '../progress.ts';
import { oneInputFlags, shortenAndPrint, startRecording } from '../shorten.ts';

function warnOverProgress(message: string): void {
  eraseProgress();
  warn(message);
}

function printAside(output: string | Uint8Array): Promise<boolean> {
  // The callback hears of a failure; without a listener Node would throw it as well.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  return new Promise((resolve) => process.stderr.write(output, (error) => resolve(!error)));
}

/** Yields a program's output, and returns its exit code if it has ended by then. */
async function* withExitCode(output: ByteSource, program: Program): AsyncGenerator<Uint8Array, number | undefined> {
  const prepare = prepareFor(LARGE_BYTES.forEngine);
  for await (const chunk of output) {
    prepare(chunk.length);
    yield chunk;
  }
  return program.status;
}

const options = {
  ...oneInputFlags,
  strict: { ...oneInputFlags.strict, help: 'Say on stderr when the result is incomplete' },
};

export const command: Command<typeof options> = {
  usage: '[flags] -- PROGRAM [ARGS…]',
  options,
  commonFlags: ['budgetChars', 'budgetTokens', 'query', 'keep', 'drop', 'json', 'record', 'id'],
  takesProgram: true,
  examples: [
    'trc run -- npm test',
    'trc run --budget-chars 2000 -- cargo build --release',
    'trc run --record results.json --id lint -- eslint .',
    "trc run -- sh -c 'make && make check'",
  ],
  async run({ program: words, flags }) {
    if (!words[0]) throw badOption('run needs a program: trc run [flags] -- PROGRAM [ARGS…]');
    const program = new Program(words, warnOverProgress);
    // Output that passes straight through is its own progress.
    const showsProgress = isWatched() && !loadConfiguration(flags).disabled;
    const stated = { command: quote(words), ...flags };
    const recorder = await startRecording(stated, basename(words[0]) || 'program');
    const shortenNext = async (write: typeof print): Promise<Outcome | undefined> => {
      const output = showsProgress ? withProgress(program.output()) : program.output();
      const outcome = await shortenAndPrint(withExitCode(recorder?.watch(output) ?? output, program), stated, write);
      if (flags.strict && outcome?.status === 'incomplete') warn('the result is incomplete; --json says why');
      return outcome;
    };
    try {
      const outcome = await shortenNext(print);
      // stdout holds one result, within the budget, whatever the program goes on to print.
      while (program.wasCutShort) await shortenNext(printAside);
      await recorder?.end(await program.ended, outcome, program.wasStopped);
    } catch (error) {
      // Once the program has started, no failure of ours may take the place of its status.
      if (!program.ended) throw error;
      warn(messageOf(error));
    }
    return program.ended ?? 0;
  },
};
