import { patternsOf } from '../api/options.ts';
import { requestFor } from '../api/request.ts';
import type { ShortenOptions } from '../api/types.ts';
import { toBytes } from '../base/bytes.ts';
import { CompressorError } from '../base/errors.ts';
import { parsedOrNothing } from '../base/json.ts';
import { counted } from '../base/text.ts';
import { compressStream } from '../operations/compress.ts';
import { deposit } from '../operations/deposit.ts';
import { createFrame } from '../operations/header.ts';
import { Intake } from '../operations/intake.ts';
import type { Outcome } from '../operations/outcome.ts';
import type { RestoreRoute } from '../operations/request.ts';
import type { Account } from '../reduce/contract.ts';
import type { Store } from '../store/contract.ts';
import type { ToolText } from './history.ts';
import type { Form } from './history-budget.ts';

export const RESTORE_TOOL = 'restore_result';
const restoreRoute: RestoreRoute = { kind: 'tool', name: RESTORE_TOOL };

const HEADLINE_CHARS = 300;
/** Room for an exit status and a ref, and for no more. */
const BARE_CHARS = 48;
/** A larger original would overflow most context windows, which is worse than losing its middle. */
const PASSABLE_CHARS = 2 ** 20;

/** What is sent for a text. With no `text`, the original itself. */
export interface Answer {
  readonly text?: string;
  readonly ref?: string | undefined;
}

export interface FormContext {
  readonly options: ShortenOptions;
  readonly ceilingChars: number | undefined;
  readonly store: Store;
  report(error: unknown): void;
}

export async function answerFor(result: ToolText, form: Form, context: FormContext): Promise<Answer> {
  if (form === 'first') return result.tool === RESTORE_TOOL ? {} : firstAnswer(result, context);
  if (form === 'elided') return { text: isJson(result.text) ? '"…"' : '…' };
  return packedAnswer(result, form, context);
}

async function firstAnswer({ text, tool, command, exitCode }: ToolText, context: FormContext): Promise<Answer> {
  const { options, ceilingChars, store, report } = context;
  const delivery = { restoreRoute, ceilingChars, wrap: keepingJson(text) };
  const shorten = (budgetChars: number | undefined): Promise<Outcome> => {
    const request = requestFor(text, { ...options, budgetChars, tool, command, exitCode }, delivery);
    return compressStream([toBytes(text)], request, store);
  };
  let outcome = await shorten(options.budgetChars);
  // A ceiling alone lets a text through that is within its family's budget, and it would then be packed unread.
  const isOver = outcome.family !== 'protected' && outcome.usedChars > (ceilingChars ?? Infinity);
  if (isOver) outcome = await shorten(ceilingChars);

  for (const { ruleId, message } of outcome.findings) if (ruleId === 'internal-error') report(new Error(message));
  const storeFailure = storeFailureIn(outcome, options);
  if (storeFailure) {
    report(new CompressorError('STORE_UNAVAILABLE', storeFailure));
    const isCapped = (options.budgetChars ?? options.budgetTokens ?? ceilingChars) !== undefined;
    if (!isCapped && text.length <= PASSABLE_CHARS) return {};
  }
  return typeof outcome.output === 'string' ? { text: outcome.output, ref: outcome.ref ?? undefined } : {};
}

function storeFailureIn({ findings }: Outcome, { secrets }: ShortenOptions): string | undefined {
  const isRefused = secrets === 'refuse' && findings.some(({ ruleId }) => ruleId === 'secrets-masked');
  return isRefused ? undefined : findings.find(({ ruleId }) => ruleId === 'not-recoverable')?.message;
}

/** The outcome, the top failure lines or the totals, and the ref. The bare form has no lines. */
async function packedAnswer(result: ToolText, form: 'packed' | 'bare', context: FormContext): Promise<Answer> {
  const { text, tool, command, exitCode, failed } = result;
  const { options, store, report } = context;
  const intake = new Intake(requestFor(text, { ...options, tool, command, exitCode }), patternsOf(options));
  intake.push(toBytes(text));
  const { reduction, ends, masks } = intake.finish();
  const recovery = await deposit(store, text, options.secrets);
  if ('reason' in recovery && !(options.secrets === 'refuse' && masks > 0)) {
    report(new CompressorError('STORE_UNAVAILABLE', `the original was not kept: ${recovery.reason}`));
  }

  const room = form === 'bare' ? BARE_CHARS : Number.POSITIVE_INFINITY;
  const notes = [...(failed ? ['failed'] : []), ...(masks > 0 ? [`${counted(masks, 'secret')} masked`] : [])];
  const wrap = keepingJson(text);
  const account: Account = wrap
    ? { kept: `packed ${counted(text.length, 'char')}`, notes: [], selectors: 'pointer' }
    : { kept: `packed ${counted(ends.lines, 'line')}`, notes: [], selectors: 'lines' };
  const header = createFrame(room, { exitCode, notes, recovery, route: restoreRoute }).header(account, room);
  const headline = form === 'packed' && reduction?.headline(HEADLINE_CHARS);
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
