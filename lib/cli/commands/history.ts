import { buffer } from 'node:stream/consumers';
import { createHistory } from '../../api/history.ts';
import type { HistoryOptions } from '../../api/history-types.ts';
import { shortenOptions } from '../../api/options.ts';
import { decode } from '../../base/decode.ts';
import { CompressorError, isCompressorError, orNothing } from '../../base/errors.ts';
import { findJsonFault } from '../../base/find-fault.ts';
import { flagOf } from '../../base/option-names.ts';
import { parseExactly, stringifyExactly } from '../../history/exact-json.ts';
import * as table from '../../options/compress.ts';
import type { Given } from '../../options/option.ts';
import { storeOptions } from '../../options/store.ts';
import { memoryStore } from '../../store/memory.ts';
import { openStore } from '../../store/open.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { linesIn, print, readInput, warn } from '../io.ts';
import { shortenFlags } from '../shorten.ts';

const { countTokens: _, ...perResult } = shortenOptions;
const ownOptions = { ...table.historyOptions, restoreTool: table.restoreTool, ...perResult, ...table.questionOptions };
const options = { ...ownOptions, noStore: shortenFlags.noStore, ...storeOptions };

export const command: Command<typeof options> = {
  usage: '[FILE] [flags]',
  options,
  commonFlags: ['historyBudgetChars', 'historyBudgetTokens', 'budgetChars', 'skipTools', 'restoreTool'],
  maxArgs: 1,
  examples: ['trc history request.json --history-budget-tokens 40000', 'trc history < requests.jsonl'],
  async run({ args: [file = '-'], flags }) {
    const configuration = configure(flags);
    const stated = await optionsOf({ ...flags, ...configuration.settings });
    const store = flags.noStore ? undefined : await openStore(configuration);
    const isNamed = store !== undefined && configuration.settings.store !== undefined;
    const history = createHistory({ ...stated, ...(isNamed && { store }) }, store ?? memoryStore());

    async function answerTo(json: string | undefined): Promise<object> {
      if (json === undefined) throw new CompressorError('BAD_DOCUMENT', 'the request is not UTF-8');
      const body = orNothing(() => parseExactly(json));
      if (body === undefined) throw new CompressorError('BAD_DOCUMENT', `the request ${findJsonFault(json)}`);
      if (!configuration.disabled) return history(body as object);
      const untouched = { budgetChars: Number.MAX_SAFE_INTEGER, maxProtectedChars: Number.MAX_SAFE_INTEGER };
      return createHistory(untouched, memoryStore())(body as object);
    }

    let exitCode = 0;
    try {
      const input = readInput(file);
      for await (const bytes of file === '-' ? linesIn(input) : [await buffer(input)]) {
        const json = orNothing(() => decode(bytes, true));
        if (file === '-' && json?.trim() === '') continue;
        const answer = await answerTo(json).catch((error: unknown) => {
          exitCode = 2;
          return { error: isCompressorError(error) ? error.message : 'internal error' };
        });
        if (!(await print(`${stringifyExactly(answer)}\n`))) break;
      }
    } finally {
      await store?.close();
    }
    return exitCode;
  },
};

async function optionsOf(given: Given<typeof options>): Promise<HistoryOptions> {
  const own = Object.entries(given).filter(([key, value]) => key in ownOptions && value !== undefined);
  const { query, ...stated } = Object.fromEntries(own) as Given<typeof ownOptions>;
  // A bad pattern is a usage error now, and not a fault with each request.
  if (stated.keep?.length || stated.drop?.length) (await import('#pattern')).patternsOf(stated, flagOf);
  const needsCounter = (stated.budgetTokens ?? stated.historyBudgetTokens) !== undefined;
  const countTokens = needsCounter ? (await import('#tokenizer')).tokenCap(1).sizeOf : undefined;
  return { ...stated, countTokens, query: query ? () => query : undefined, onError: ({ message }) => warn(message) };
}
