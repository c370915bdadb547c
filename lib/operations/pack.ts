import { isCompressorError } from '../base/errors.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { PackSettings } from '../options/pack.ts';
import type { Caller } from '../pack/check.ts';
import { startTimer } from '../pack/limits.ts';
import type { Part } from '../pack/outline.ts';
import { type Aids, Packing, type Summary } from '../pack/pack.ts';
import type { Deposit } from '../pack/pieces.ts';
import type { Omission } from '../pack/report.ts';
import type { PackReport } from '../pack/types.ts';
import { excerptOf } from '../reduce/evidence.ts';
import type { Store } from '../store/contract.ts';
import { deposit } from './deposit.ts';
import { reduceWithDefaults } from './excerpts.ts';

/** Finds the budget in characters that meets one in another unit, by summarizing as often as it needs. */
export type Refit = (summarize: (budgetChars?: number) => Summary) => Summary;
const asBudgeted: Refit = (summarize) => summarize();

const excerpterFor: Aids['excerpterFor'] = (largestBudget, checkTime) => (text) => {
  checkTime();
  const reduction = reduceWithDefaults(text, { largestBudget, checkTime });
  return { within: (room) => excerptOf(reduction, room) };
};

/** Holds the place of a ref while it is not yet known whether the text will be omitted. It is never printed. */
const NOT_YET_STORED: Deposit = { ref: `sha256:${'0'.repeat(64)}`, masks: 0 };

/** Packs a document with no store. Throws `BAD_DOCUMENT` if it is not one. */
export function packDocument(
  document: unknown,
  settings: PackSettings,
  caller: Caller,
  refit: Refit = asBudgeted,
): PackReport {
  const packing = new Packing(document, settings, caller);
  return refit((budgetChars) => packing.summarize({ excerpterFor }, budgetChars)).report;
}

/** Packs a document and stores the text that is omitted. With no store, that text is called not recoverable. */
export async function packIntoStore(
  document: unknown,
  settings: PackSettings & { readonly secrets?: CompressSettings['secrets'] | undefined },
  caller: Caller,
  store: Store | undefined,
  refit: Refit = asBudgeted,
): Promise<PackReport> {
  const packing = new Packing(document, settings, caller);
  const deposits = new Map<Part, Deposit>();
  const aids: Aids = { excerpterFor, depositOf: (part) => deposits.get(part) ?? NOT_YET_STORED };
  let isLate: (() => boolean) | undefined;

  // A line that says "not recoverable" is longer than one with a ref, and may push out more text, to be stored in turn.
  for (;;) {
    const { report, omissions } = refit((budgetChars) => packing.summarize(aids, budgetChars));
    const unstored = omissions.filter(({ part }) => !deposits.has(part));
    if (unstored.length === 0) {
      if (store) await recordSavings(store, omissions);
      return report;
    }
    // Storing has its own allowance: a slow store costs refs, never the summary.
    isLate ??= startTimer(caller.clock, settings.timeoutMs);
    for (const { part, text } of unstored) {
      deposits.set(part, isLate() ? { reason: 'over --timeout-ms' } : await deposit(store, text, settings.secrets));
    }
    if (store && deposits.size > 1) await withdrawEvicted(store, deposits);
  }
}

/** A full store makes room for a document's later texts by dropping its earlier ones, whose refs must not be printed. */
async function withdrawEvicted(store: Store, deposits: Map<Part, Deposit>): Promise<void> {
  for (const [part, stored] of deposits) {
    if (!('ref' in stored)) continue;
    try {
      await (await store.read(stored.ref)).close();
    } catch (error) {
      const isGone = isCompressorError(error) && error.code !== 'STORE_UNAVAILABLE';
      deposits.set(part, { reason: isGone ? 'the store is full' : 'the store failed' });
    }
  }
}

async function recordSavings(store: Store, omissions: readonly Omission[]): Promise<void> {
  for (const { part, text, deposit: stored, shownChars: charsOut } of omissions) {
    if (!stored || !('ref' in stored)) continue;
    await store.record({ kind: 'shortened', tool: part.call.tool, ref: stored.ref, charsIn: text.length, charsOut });
  }
}
