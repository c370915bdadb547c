import { quote } from 'shell-quote';
import { CompressorError, messageOf } from '../../base/errors.ts';
import { loadConfiguration } from '../../config/settings.ts';
import { type Observer, Program } from '../../exec/program.ts';
import type { Command } from '../command.ts';
import { warn } from '../io.ts';
import { eraseProgress, isWatched, withProgress } from '../progress.ts';
import { shortenAndPrint, shortenOptions } from '../shorten.ts';

const observer: Observer = {
  warn(message) {
    eraseProgress();
    warn(message);
  },
  late: (chunk) => process.stderr.write(chunk),
};

const options = {
  ...shortenOptions,
  strict: { ...shortenOptions.strict, help: 'Say on stderr when the result is incomplete' },
};

export const command: Command<typeof options> = {
  usage: '[flags] -- PROGRAM [ARGS…]',
  options,
  takesProgram: true,
  examples: [
    'trc run -- npm test',
    'trc run --budget-chars 2000 -- cargo build --release',
    "trc run -- sh -c 'make && make check'",
  ],
  async run({ program: words, flags }) {
    if (!words[0]) throw new CompressorError('BAD_OPTION', 'run needs a program: trc run [flags] -- PROGRAM [ARGS…]');
    const program = new Program(words, observer);
    // Output that passes straight through is its own progress.
    const source =
      isWatched() && !loadConfiguration(flags).disabled ? withProgress(program.output()) : program.output();
    try {
      const isComplete = await shortenAndPrint(source, { command: quote(words), ...flags }, () => program.status);
      if (flags.strict && !isComplete) warn('the result is incomplete; --json says why');
    } catch (error) {
      // Once the program has started, no failure of ours may take the place of its status.
      if (!program.ended) throw error;
      warn(messageOf(error));
    }
    return program.ended ?? 0;
  },
};
