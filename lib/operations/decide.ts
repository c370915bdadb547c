import { flagOf } from '../base/option-names.ts';
import { ANY_REF } from '../base/ref.ts';
import { counted } from '../base/text.ts';
import { purposeOf } from '../engine/classify/command/purpose.ts';
import { isAllText, isText } from '../engine/classify/text.ts';
import type { Fitted, Frame } from '../engine/contract.ts';
import { fitEnds, fitNotText, fitStart } from '../engine/ends.ts';
import { accountsForEveryLine } from '../engine/print/markers.ts';
import type { CompressSettings } from '../options/compress.ts';
import { createFrame, headerFacts } from './header.ts';
import { type CompressFinding, compressFinding } from './outcome.ts';
import type { Reading, Trouble } from './read.ts';
import { type CompressRequest, isSmall, largestBudget, questionOf } from './request.ts';

/** A shortened text must be at most this share of the original to be worth a possible restore. */
const WORTHWHILE_SHARE = 0.8;
const NOTICE_CHARS = 400;

/** The original goes through, so nothing needs storing. */
export interface Pass {
  readonly kind: 'pass';
  readonly original: readonly Uint8Array[];
  readonly findings: readonly CompressFinding[];
}

/** The input is cut to `budget` or, for a repeat, answered with a notice. */
export interface Cut {
  readonly kind: 'cut' | 'repeat';
  readonly budget: number;
  /** For the header. */
  readonly notes: readonly string[];
  readonly findings: readonly CompressFinding[];
  fit(frame: Frame): Fitted;
}

export function decide(reading: Reading, request: CompressRequest): Pass | Cut {
  const { settings } = request;
  const { original, chars, family } = reading;
  const cut = cutOf(reading, settings);
  if (!original || (family === 'protected' && chars > (settings.maxProtectedChars ?? Infinity))) return cut;

  // Choosing fields is what the caller asked for, however small the input.
  if (family === 'json' && questionOf(settings).fields) return cut;

  const pass: Pass = { kind: 'pass', original, findings: [] };
  if (isSmall(chars, settings)) return pass;
  const isBudgetStated = settings.budgetChars !== undefined;
  if (reading.kind === 'protected') {
    const message = `${reading.reason} is never shortened, and has ${counted(chars, 'character')}`;
    const overBudget = compressFinding('protected-over-budget', 'error', message, 'ask the tool for a smaller part');
    return isBudgetStated ? { ...pass, findings: [overBudget] } : pass;
  }
  if (isBudgetStated || family === 'protected') return cut;
  if (reading.kind === 'failed' && 'fault' in reading.trouble) return afterTrouble(reading.trouble, reading, settings);
  return worthwhileCut(reading, cut, request) ?? pass;
}

function cutOf(reading: Reading, settings: CompressSettings): Cut {
  const plain = { kind: 'cut', budget: budgetOf(reading, settings), notes: [], findings: [] } as const;
  const isScreened = settings.secrets !== 'keep';
  switch (reading.kind) {
    case 'reduced': {
      const { reduction, stopwatch } = reading;
      const notes =
        isScreened && !isAllText(reading.sample) ? ['parts that are not text not screened for secrets'] : [];
      if (reduction.matches?.count === 0) notes.push('nothing matches the query');
      if (reduction.family !== 'json' && questionOf(settings).fields) notes.push('not JSON, so all fields are shown');
      return { ...plain, notes, fit: (frame) => stopwatch.time(() => reduction.fit(frame)) };
    }
    case 'protected': {
      const budget = settings.maxProtectedChars ?? 0;
      return { ...plain, ...pastLimit('maxProtectedChars'), budget, fit: (frame) => fitStart(reading.ends, frame) };
    }
    case 'binary': {
      const findings = [compressFinding('not-text', 'warning', 'the input is not text', 'convert it to UTF-8')];
      const notes = isScreened ? ['not screened for secrets'] : [];
      const { sample, ends, bytes } = reading;
      return { ...plain, notes, findings, fit: (frame) => fitNotText(sample, ends, bytes, frame) };
    }
    case 'failed':
      return headAndTail(reading.trouble, reading, settings);
  }
}

function budgetOf(reading: Reading, settings: CompressSettings): number {
  return settings.budgetChars ?? defaultBudgetOf(reading, settings) + (reading.protectedChars ?? 0);
}

function defaultBudgetOf(reading: Reading, settings: CompressSettings): number {
  // An agent that has limited or filtered the output itself wants to see all that is left.
  const { isBounded, isFiltered } = purposeOf(settings.command);
  if (isBounded || isFiltered) return largestBudget(settings);
  if (reading.kind !== 'reduced') return settings.logBudgetChars;
  if (reading.family === 'log') {
    // The report of a run that passed is what the agent asked to see, as a listing is.
    const spare = Math.max(0, settings.listingBudgetChars - settings.logBudgetChars);
    return settings.logBudgetChars + Math.min(spare, reportCharsOf(reading));
  }
  return reading.family === 'json' ? settings.jsonBudgetChars : settings.listingBudgetChars;
}

function reportCharsOf({ reduction, stopwatch }: Reading & { kind: 'reduced' }): number {
  try {
    return stopwatch.time(() => reduction.reportChars);
  } catch {
    // Fitting will meet the same trouble, and report it.
    return 0;
  }
}

/** With no stated budget, a cut has to save enough to be worth the restore that it may cause. */
function worthwhileCut(reading: Reading, cut: Cut, request: CompressRequest): Cut | undefined {
  const { chars, sample, family } = reading;
  if (!isText(sample)) return cut;
  // A listing that is up to this long would pass, so a longer one that comes down to it without loss need lose nothing.
  const passingChars = Math.floor(cut.budget / WORTHWHILE_SHARE);
  // What we shortened as a listing may read as a log the second time, and must not be cut again for that.
  if (chars * WORTHWHILE_SHARE <= largestBudget(request.settings) && accountsForEveryLine(sample)) return undefined;
  if (family !== 'listing' && chars >= passingChars) return cut;
  if (family === 'json' && chars <= cut.budget) return undefined;

  const facts = headerFacts(reading, cut.notes, { ref: ANY_REF }, request);
  const savesEnough = (fitted: Fitted | undefined): boolean =>
    fitted !== undefined && fitted.text.length <= chars * WORTHWHILE_SHARE;
  try {
    const budget = family === 'listing' ? passingChars : cut.budget;
    const whole = reading.kind === 'reduced' ? reading.reduction.fitWhole(createFrame(budget, facts)) : undefined;
    if (savesEnough(whole)) return { ...cut, budget };
    if (chars <= cut.budget) return undefined;
    // An input just over its budget is worth cutting only if the cut leaves much of the budget unused.
    return chars >= passingChars || savesEnough(cut.fit(createFrame(cut.budget, facts))) ? cut : undefined;
  } catch {
    return chars >= passingChars ? cut : undefined;
  }
}

/** After a fault of ours the original is shown, unless it was too large to hold or a budget is stated. Protected text is always shown. */
export function afterTrouble(trouble: Trouble, reading: Reading, settings: CompressSettings): Pass | Cut {
  const { original } = reading;
  if (
    !original ||
    (reading.protectedChars === undefined && ('limit' in trouble || settings.budgetChars !== undefined))
  ) {
    return headAndTail(trouble, reading, settings);
  }
  if ('limit' in trouble) return { kind: 'pass', original, findings: pastLimit(trouble.limit).findings };
  const message = `internal error, so the original is shown: ${trouble.fault}`;
  return { kind: 'pass', original, findings: [compressFinding('internal-error', 'warning', message)] };
}

function headAndTail(trouble: Trouble, reading: Reading, settings: CompressSettings): Cut {
  const fit = (frame: Frame): Fitted => fitEnds(reading.ends, frame);
  const cut = { kind: 'cut', budget: budgetOf(reading, settings), fit } as const;
  if ('limit' in trouble) return { ...cut, ...pastLimit(trouble.limit) };
  const message = `internal error, so the head and tail are shown: ${trouble.fault}`;
  return { ...cut, notes: ['internal error'], findings: [compressFinding('internal-error', 'error', message)] };
}

function pastLimit(option: string): Pick<Cut, 'notes' | 'findings'> {
  const flag = flagOf(option);
  const ruleId = option === 'timeoutMs' ? 'time-budget-exceeded' : 'limit-exceeded';
  const exceeded = compressFinding(ruleId, 'error', `${flag} was exceeded`, `raise ${flag}`);
  return { notes: [`over ${flag}`], findings: [exceeded] };
}

/** The notice for an input that its reader was sent before: the header and the top failure. */
export function asRepeat(cut: Cut, { reduction, family, ends }: Reading & { kind: 'reduced' }): Cut {
  const kept = `same ${counted(ends.lines, 'line')} as earlier in this session`;
  const fit = (frame: Frame): Fitted => {
    const selectors = family === 'json' ? 'pointer' : 'lines';
    const header = frame.header({ kept, notes: [], selectors }, frame.budget - 1);
    const headline = reduction.headline(frame.budget - header.length - 2);
    return { text: headline ? `${header}\n${headline}\n` : `${header}\n`, kept: [], failuresLeftOut: 0 };
  };
  return { ...cut, kind: 'repeat', budget: Math.min(NOTICE_CHARS, cut.budget), fit };
}
