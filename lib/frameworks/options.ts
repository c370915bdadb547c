import * as v from 'valibot';
import { callback, checkUpFront, codeOption, shortenOptions, storeOption } from '../api/options.ts';
import { questionOptions } from '../options/compress.ts';
import { checkOptions, wholeNumber } from '../options/option.ts';
import { memoryStore } from '../store/memory.ts';
import { RESULT_SHARE } from './history-budget.ts';
import type { AdapterOptions, ToolOptions } from './types.ts';

const MAX_PROTECTED_CHARS = 100_000;

const toolOptions = { ...shortenOptions, query: callback<ToolOptions['query']>(), fields: questionOptions.fields };
const adapterOptions = {
  ...toolOptions,
  perTool: codeOption<Record<string, unknown>>(
    (value) => v.is(v.looseObject({}), value) && !Array.isArray(value),
    'an object with the options of each tool under its name',
  ),
  store: storeOption,
  historyBudgetChars: wholeNumber(1, undefined, 'Hard cap on all tool results of a conversation'),
  onResult: callback<AdapterOptions['onResult']>(),
  onError: callback<AdapterOptions['onError']>(),
};

/** Checks an adapter's options, those of each tool included, and fills in the defaults. */
export function settleAdapterOptions(stated: unknown) {
  const given = checkOptions(adapterOptions, stated);
  const { perTool = {}, store = memoryStore(), historyBudgetChars, onResult, onError, ...common } = given;
  const ceilingChars = historyBudgetChars && Math.ceil(historyBudgetChars * RESULT_SHARE);
  const settled = (options: ToolOptions): ToolOptions => {
    const maxProtectedChars = Math.min(options.maxProtectedChars ?? MAX_PROTECTED_CHARS, ceilingChars ?? Infinity);
    return checkUpFront({ ...options, maxProtectedChars });
  };

  const usual = settled(common);
  const byTool = new Map<string | undefined, ToolOptions>();
  for (const [tool, own] of Object.entries(perTool)) {
    byTool.set(
      tool,
      settled({ ...common, ...checkOptions(toolOptions, own, (option) => `perTool.${tool}.${option}`) }),
    );
  }
  const optionsOf = (tool: string | undefined): ToolOptions => byTool.get(tool) ?? usual;
  return { store, historyBudgetChars, ceilingChars, onResult, onError, optionsOf };
}
