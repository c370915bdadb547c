import { requestFor } from '../api/options.ts';
import type { CompressOptions } from '../api/types.ts';
import { toBytes } from '../base/bytes.ts';
import { CompressorError } from '../base/errors.ts';
import { parsedOrNothing } from '../base/json.ts';
import { patternsOf } from '../base/pattern.ts';
import { counted } from '../base/text.ts';
import type { Account } from '../engine/contract.ts';
import { compressStream, recordSaving } from '../operations/compress.ts';
import { createFrame } from '../operations/header.ts';
import { storeText } from '../operations/keep.ts';
import { type Outcome, storeFailureIn } from '../operations/outcome.ts';
import { readWhole } from '../operations/read.ts';
import type { RestoreRoute } from '../operations/request.ts';
import type { Run, Store } from '../store/contract.ts';
import type { ToolText } from './history.ts';
import type { Form } from './history-budget.ts';
import type { ResultReport } from './types.ts';

export const RESTORE_TOOL = 'restore_result';
const restoreRoute: RestoreRoute = { kind: 'tool', name: RESTORE_TOOL };

const HEADLINE_CHARS = 300;
/** Room for an exit status and a ref, and for no more. */
const BARE_CHARS = 48;
/** A larger original would overflow most context windows, which is worse than losing its middle. */
const PASSABLE_CHARS = 2 ** 20;

/** What is sent for a text. With no `text`, the original itself. */
export interface Replacement {
  readonly text?: string;
  readonly ref?: string | undefined;
  /** Of a first form, for `onResult`. */
  readonly event?: ResultReport;
  /** Of a log's first form, for later results to be compared with. */
  readonly run?: Run | undefined;
}

export interface FormContext {
  /** Of this result's tool, with its query. */
  readonly options: Omit<CompressOptions, 'exitCode'>;
  readonly ceilingChars: number | undefined;
  /** Of the results before this one in its history, the newest first. */
  readonly earlierRuns: readonly Run[];
  readonly store: Store;
  report(error: unknown): void;
}

export async function replacementFor(result: ToolText, form: Form, context: FormContext): Promise<Replacement> {
  if (form === 'first') return result.tool === RESTORE_TOOL ? {} : firstForm(result, context);
  if (form === 'elided') return { text: isJson(result.text) ? '"…"' : '…' };
  return packedForm(result, form, context);
}

async function firstForm(
  { callId, text, tool, command, exitCode }: ToolText,
  context: FormContext,
): Promise<Replacement> {
  const { options, ceilingChars, earlierRuns, store, report } = context;
  const ceiling =
    ceilingChars === undefined ? undefined : { size: ceilingChars, sizeOf: (sent: string) => sent.length };
  const delivery = { restoreRoute, ceiling, wrap: keepingJson(text) };
  const shorten = (budgetChars: number | undefined): Promise<Outcome> => {
    const request = requestFor(text, { ...options, budgetChars, tool, command, exitCode });
    return compressStream([toBytes(text)], { ...request, ...delivery, earlierRuns }, store);
  };
  let outcome = await shorten(options.budgetChars);
  // A ceiling alone lets a text through that is within its family's budget, and it would then be packed unread.
  const isOver = outcome.family !== 'protected' && outcome.usedChars > (ceilingChars ?? Infinity);
  if (isOver) outcome = await shorten(ceilingChars);

  for (const { ruleId, message } of outcome.findings) if (ruleId === 'internal-error') report(new Error(message));
  const { status, family, ref, inputChars, usedChars, findings, run } = outcome;
  const event = { tool, callId, status, family, ref, inputChars, usedChars, findings };
  const storeFailure = storeFailureIn(outcome, options.secrets);
  if (storeFailure) {
    report(new CompressorError('STORE_UNAVAILABLE', storeFailure.message));
    const isCapped = (options.budgetChars ?? options.budgetTokens ?? ceilingChars) !== undefined;
    if (!isCapped && text.length <= PASSABLE_CHARS)
      return { event: { ...event, status: 'unchanged', usedChars: inputChars }, run };
  }
  await recordSaving(store, outcome, tool);
  return typeof outcome.output === 'string'
    ? { text: outcome.output, ref: ref ?? undefined, event, run }
    : { event, run };
}

/** The outcome, the top failure lines or the totals, and the ref. The bare form has no lines. */
async function packedForm(result: ToolText, form: 'packed' | 'bare', context: FormContext): Promise<Replacement> {
  const { text, tool, command, exitCode, failed } = result;
  const { options, store, report } = context;
  const reading = readWhole(text, requestFor(text, { ...options, tool, command, exitCode }), patternsOf(options));
  const { masks, ...recovery } = await storeText(store, text, options.secrets);
  if ('reason' in recovery && !(options.secrets === 'refuse' && masks > 0)) {
    report(new CompressorError('STORE_UNAVAILABLE', `the original was not kept: ${recovery.reason}`));
  }

  const room = form === 'bare' ? BARE_CHARS : Number.POSITIVE_INFINITY;
  const notes = [...(failed ? ['failed'] : []), ...(masks > 0 ? [`${counted(masks, 'secret')} masked`] : [])];
  const wrap = keepingJson(text);
  const account: Account = wrap
    ? { kept: `packed ${counted(text.length, 'char')}`, notes: [], selectors: 'pointer' }
    : { kept: `packed ${counted(reading.ends.lines, 'line')}`, notes: [], selectors: 'lines' };
  const header = createFrame(room, { exitCode, notes, recovery, route: restoreRoute }).header(account, room);
  const headline = form === 'packed' && reading.kind === 'reduced' && reading.reduction.headline(HEADLINE_CHARS);
  const packed = headline ? `${header}\n${headline}` : header;
  return { text: wrap?.(packed) ?? packed, ref: 'ref' in recovery ? recovery.ref : undefined };
}

/** Past a limit, at a tiny budget or once packed, JSON is shown as plain text, which then goes inside an object. */
function keepingJson(original: string): ((text: string) => string) | undefined {
  return isJson(original) ? (text) => (isJson(text) ? text : JSON.stringify({ '[trc]': text })) : undefined;
}

function isJson(text: string): boolean {
  return parsedOrNothing(text) !== undefined;
}
