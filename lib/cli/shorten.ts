import type { Configuration } from '../config/settings.ts';
import { compressStream, labelOf, recordSaving } from '../operations/compress.ts';
import { type Outcome, reportOf } from '../operations/outcome.ts';
import { type ByteSource, compilePatterns } from '../operations/read.ts';
import { type CompressRequest, isSmall } from '../operations/request.ts';
import { peekForTokens, withTokens } from '../operations/tokens.ts';
import { budgetTokens, compressOptions, restoreTool } from '../options/compress.ts';
import { type Given, settle, text, toggle } from '../options/option.ts';
import { storeOptions } from '../options/store.ts';
import type { Store } from '../store/contract.ts';
import { countSmallResult } from '../store/disk/small-results.ts';
import { openStore } from '../store/open.ts';
import { configure } from './configure.ts';
import { print, warn } from './io.ts';
import type { Recorder } from './record.ts';

/** The flags of every command that shortens. */
export const shortenFlags = {
  ...compressOptions,
  json: toggle('Print a JSON report instead of the text'),
  strict: toggle('Exit 2 when the result is incomplete'),
  noStore: toggle('Do not keep the original'),
  ...storeOptions,
};

/** Those, and the flags that only a command with one input has. */
export const oneInputFlags = {
  ...shortenFlags,
  budgetTokens,
  restoreTool,
  record: text('FILE', 'Also write the run into this pack document, with credentials masked'),
  id: text('ID', 'The id of its result there; an earlier result of that id is replaced'),
};
export type ShortenFlags = Given<typeof oneInputFlags>;

/** Shortens a source as the flags and settings say, and prints the result. With `TRC_DISABLE` there may be no outcome. */
export async function shortenAndPrint(
  source: ByteSource,
  flags: ShortenFlags,
  write: typeof print = print,
  wasInterrupted?: () => boolean,
): Promise<Outcome | undefined> {
  const configuration = configure(flags);
  if (configuration.disabled && !flags.json) {
    for await (const chunk of source) if (!(await write(chunk))) break;
    return undefined;
  }

  const store = flags.noStore ? undefined : await openStore(configuration);
  try {
    const settings = settle(compressOptions, { ...flags, ...settingsInForce(configuration) });
    // A shell has one reader, so a session id alone names it.
    const restoreRoute = flags.restoreTool ? ({ kind: 'tool', name: flags.restoreTool } as const) : undefined;
    const request = { settings, clock: () => process.uptime() * 1000, agent: 'shell', wasInterrupted, restoreRoute };
    const found = await compressWithin(configuration.disabled ? undefined : flags.budgetTokens, source, request, store);
    const outcome = flags.strict ? strictly(found) : found;
    for (const { ruleId, message } of outcome.findings) if (ruleId === 'internal-error') warn(message);
    const output = flags.json ? `${JSON.stringify(reportOf(outcome))}\n` : outcome.output;
    for (const part of typeof output === 'string' ? [output] : output) if (!(await write(part))) break;
    if (!store || configuration.disabled) return outcome;
    if (typeof found.output !== 'string' && isSmall(found.inputChars, settings))
      countSmallResult(configuration.folders.data, configuration.settings.store, found.inputChars);
    else await recordSaving(store, found, settings.tool ?? labelOf(settings));
    return outcome;
  } finally {
    await store?.close();
  }
}

async function compressWithin(
  budget: number | undefined,
  source: ByteSource,
  request: CompressRequest,
  store: Store | undefined,
): Promise<Outcome> {
  if (budget === undefined) return compressStream(source, request, store);
  // The first read starts a program, and a bad pattern must be refused before that.
  await compilePatterns(request.settings);
  const tokens = (await import('#tokenizer')).tokenCap(budget);
  const { start, whole } = await peekForTokens(source, tokens);
  return compressStream(whole, withTokens(request, start, tokens), store);
}

/** With `--record`, notes in its file that the run has started. `tool` names the run unless `--tool` does. */
export async function startRecording(flags: ShortenFlags, tool: string, input?: string): Promise<Recorder | undefined> {
  if (flags.record === undefined && flags.id === undefined) return undefined;
  const settings = settle(compressOptions, { ...flags, ...configure(flags).settings });
  const pins = { pin: settings.pin, keep: (await compilePatterns(settings)).keep };
  const recorder = new (await import('#record')).Recorder(flags, flags.tool || tool, pins, input);
  await recorder.begin();
  return recorder;
}

function settingsInForce({ settings, disabled }: Configuration): ShortenFlags {
  if (!disabled) return settings as ShortenFlags;
  return { budgetChars: Number.MAX_SAFE_INTEGER, maxProtectedChars: Number.MAX_SAFE_INTEGER, fields: [] };
}

/** `--strict` wants the original kept, even where the caller turned the store off. */
function strictly(outcome: Outcome): Outcome {
  const isLost = outcome.findings.some(({ ruleId }) => ruleId === 'not-recoverable');
  return isLost ? { ...outcome, status: 'incomplete' } : outcome;
}
