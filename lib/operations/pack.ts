import { isCompressorError } from '../base/errors.ts';
import { ANY_REF } from '../base/ref.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { Settled } from '../options/option.ts';
import type { packOptions } from '../options/pack.ts';
import type { CheckedSection } from '../pack/document.ts';
import { startTimer } from '../pack/findings.ts';
import {
  type CheckedDocument,
  check,
  type PackContext,
  type PackOutcome,
  type SummaryOptions,
  summarize,
} from '../pack/pack.ts';
import type { StoredText } from '../pack/pieces.ts';
import type { Omission } from '../pack/report.ts';
import type { PackReport } from '../pack/types.ts';
import type { Store } from '../store/contract.ts';
import { excerpterFor } from './excerpts.ts';
import { storeText } from './keep.ts';
import { type Cap, MOST_CHARS_PER_TOKEN, meetsCap, shrinkToFit } from './shrink.ts';

/** It has a budget in characters, in tokens, or both. */
export interface PackRequest extends Settled<typeof packOptions> {
  readonly tokens?: Cap | undefined;
  /** Spells an option in a message as its user typed it. */
  readonly spell?: (option: string) => string;
  readonly secrets?: CompressSettings['secrets'] | undefined;
}

/** Of the texts of succeeded results that the summary only counts. More would push other originals out of the store. */
const MOST_SPARE_TEXTS = 200;

/** Packs a document with no store. Throws `BAD_DOCUMENT` if it is not one. */
export function packDocument(document: unknown, request: PackRequest, context: PackContext): PackReport {
  const options = { excerpterFor: excerpterFor(request.secrets) };
  return fullestSummary(checkFor(document, request, context), request, options).report;
}

/** Packs a document and stores the text that is omitted. With no store, that text is called not recoverable. */
export async function packIntoStore(
  document: unknown,
  request: PackRequest,
  context: PackContext,
  store: Store | undefined,
): Promise<PackReport> {
  const checked = checkFor(document, request, context);
  const storedTexts = new Map<CheckedSection, StoredText>();
  // Only omitted text is stored, and what is omitted depends on the length of the lines that hold the refs.
  const storedAs = (part: CheckedSection): StoredText => storedTexts.get(part) ?? { ref: ANY_REF };
  const options = { excerpterFor: excerpterFor(request.secrets), storedAs };
  let isLate: (() => boolean) | undefined;
  const limits = (await store?.stats().catch(() => undefined))?.limits;
  const left = {
    entries: limits?.maxEntries ?? Infinity,
    bytes: limits?.maxBytes ?? Infinity,
    spare: MOST_SPARE_TEXTS,
  };

  // A line that says "not recoverable" is longer than one with a ref, and may push out more text, to be stored in turn.
  for (;;) {
    const { report, omissions } = fullestSummary(checked, request, options);
    const unstored = omissions.filter(({ part }) => !storedTexts.has(part));
    if (unstored.length === 0) {
      if (store) await recordSavings(store, omissions);
      return report;
    }
    // Storing has its own allowance: a slow store costs refs, never the summary.
    isLate ??= startTimer(context.clock, request.timeoutMs);
    const wanted = unstored.sort(byImportance).filter(({ part, text, shownChars }) => {
      const isSpare = shownChars === 0 && part.result.status === 'succeeded';
      if (isSpare && left.spare-- <= 0) storedTexts.set(part, { reason: 'too many are only counted' });
      else if (left.entries <= 0 || text.length > left.bytes) storedTexts.set(part, { reason: 'the store is full' });
      else [left.entries, left.bytes] = [left.entries - 1, left.bytes - text.length];
      return !storedTexts.has(part);
    });
    for (const { part, text } of wanted) {
      storedTexts.set(part, isLate() ? { reason: 'over --timeout-ms' } : await storeText(store, text, request.secrets));
    }
    if (store && storedTexts.size > 1) await withdrawEvicted(store, storedTexts);
  }
}

/** The order in which texts get room in the store: those of calls that did not succeed, those with a line, and by priority. */
function byImportance(a: Omission, b: Omission): number {
  const rankOf = ({ part, shownChars }: Omission): number =>
    2 * Number(part.result.status === 'succeeded') + Number(shownChars === 0);
  return rankOf(a) - rankOf(b) || a.part.section.priority - b.part.section.priority;
}

function checkFor(document: unknown, request: PackRequest, context: PackContext): CheckedDocument {
  const budgetChars = request.budgetChars ?? (request.tokens?.size ?? 0) * MOST_CHARS_PER_TOKEN;
  return check(document, { ...request, budgetChars }, context);
}

/** The fullest summary within both budgets. */
function fullestSummary(checked: CheckedDocument, request: PackRequest, options: SummaryOptions): PackOutcome {
  const { tokens } = request;
  if (!tokens) return summarize(checked, options);
  let neededTokens: number | undefined;
  const lowered = (least: number, most: number, textWithin: (chars: number) => string): number => {
    if (most < least && request.budgetChars !== undefined) return most;
    const fullest = textWithin(Math.max(least, most));
    if (most >= least && meetsCap(fullest, tokens)) return most;
    const fits = (chars: number): boolean => meetsCap(textWithin(chars), tokens);
    const best = shrinkToFit(least, Math.max(least, fullest.length - 1), (chars) => chars, fits);
    if (best === undefined) neededTokens = tokens.sizeOf(textWithin(least));
    return best ?? least - 1;
  };
  const outcome = summarize(checked, { ...options, lowered });
  return neededTokens === undefined ? outcome : inTokens(outcome, neededTokens, request);
}

/** Rewords a refusal so that it names the tokens that would do. */
function inTokens(
  { report, omissions }: PackOutcome,
  needed: number,
  { tokens, spell = String }: PackRequest,
): PackOutcome {
  const option = spell('budgetTokens');
  const message = `the required text needs ${needed} tokens, and ${option} is ${tokens?.size}`;
  const suggestion = `raise ${option} to ${Math.ceil(needed)}`;
  const findings = report.findings.map((finding) =>
    finding.ruleId === 'budget-too-small-for-required' ? { ...finding, message, suggestion } : finding,
  );
  return { report: { ...report, findings }, omissions };
}

/** A store may still have dropped earlier texts to make room for later ones, and their refs must not be printed. */
async function withdrawEvicted(store: Store, storedTexts: Map<CheckedSection, StoredText>): Promise<void> {
  for (const [part, stored] of storedTexts) {
    if (!('ref' in stored)) continue;
    try {
      await (await store.read(stored.ref)).close();
    } catch (error) {
      const isGone = isCompressorError(error) && error.code !== 'STORE_UNAVAILABLE';
      storedTexts.set(part, { reason: isGone ? 'the store is full' : 'the store failed' });
    }
  }
}

async function recordSavings(store: Store, omissions: readonly Omission[]): Promise<void> {
  for (const { part, text, stored, shownChars: charsOut } of omissions) {
    if (!stored || !('ref' in stored)) continue;
    await store.record({ kind: 'shortened', tool: part.result.tool, ref: stored.ref, charsIn: text.length, charsOut });
  }
}
