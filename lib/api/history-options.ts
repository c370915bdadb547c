import * as v from 'valibot';
import type { HistorySettings } from '../history/replay.ts';
import type { HistoryReport } from '../history/report.ts';
import { historyOptions, questionOptions } from '../options/compress.ts';
import { checkOptions } from '../options/option.ts';
import type { AdapterOptions, ToolOptions } from './history-types.ts';
import { callback, checkUpFront, codeOption, requestFor, shortenOptions, storeOption, tokenCapOf } from './options.ts';

export const RESTORE_TOOL = 'restore_result';
const MAX_PROTECTED_CHARS = 100_000;

const toolOptions = { ...shortenOptions, query: callback<ToolOptions['query']>(), fields: questionOptions.fields };
export const adapterOptions = {
  ...toolOptions,
  ...historyOptions,
  perTool: codeOption<Record<string, ToolOptions>>(
    (value) => v.is(v.looseObject({}), value) && !Array.isArray(value),
    'an object with the options of each tool under its name',
  ),
  store: storeOption,
  onResult: callback<AdapterOptions['onResult']>(),
  onReport: callback<AdapterOptions['onReport']>(),
  onError: callback<AdapterOptions['onError']>(),
};

type Settled = Omit<HistorySettings, 'store' | 'restoreTool' | 'fillsRestores'> & {
  announceReport(report: HistoryReport): void;
};

/** From options whose top level has been checked. It checks those of each tool, and fills in the defaults. */
export function settleHistoryOptions(given: AdapterOptions): Settled {
  const {
    perTool = {},
    store: _,
    historyBudgetChars,
    historyBudgetTokens,
    onResult,
    onReport,
    onError,
    ...common
  } = given;
  const settled = (options: ToolOptions): ToolOptions =>
    checkUpFront({ maxProtectedChars: MAX_PROTECTED_CHARS, ...options });
  const usual = settled(common);
  const byTool = new Map<string | undefined, ToolOptions>();
  for (const [tool, own] of Object.entries(perTool)) {
    const checked = checkOptions(toolOptions, own, (option) => `perTool.${tool}.${option}`);
    byTool.set(tool, settled({ ...common, ...checked }));
  }

  // A listener that throws, at once or later, must not break the loop either.
  const tell = (listener: () => unknown, onFault: (error: unknown) => void): void =>
    void (async () => listener())().catch(onFault);
  const report = (error: unknown): void =>
    tell(
      () => onError?.(error instanceof Error ? error : new Error(String(error))),
      () => {},
    );
  return {
    budgetChars: historyBudgetChars,
    budgetTokens: tokenCapOf(
      { budgetTokens: historyBudgetTokens, countTokens: common.countTokens },
      'historyBudgetTokens',
    ),
    requestFor: (text, call) => requestFor(text, { ...(byTool.get(call.tool) ?? usual), query: undefined, ...call }),
    askerOf: (tool) => (byTool.get(tool) ?? usual).query,
    report,
    announce: ({ tool, callId }, { status, family, ref, inputChars, usedChars, findings }) =>
      tell(() => onResult?.({ tool, callId, status, family, ref, inputChars, usedChars, findings }), report),
    announceReport: (made) => tell(() => onReport?.(made), report),
  };
}
