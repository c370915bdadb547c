import { flagOf } from '../base/option-names.ts';
import { counted } from '../base/text.ts';
import type { Family, Fitted, Frame, Reduction } from '../reduce/contract.ts';
import { accountsForEveryLine } from '../reduce/text/markers.ts';
import { fitNotText } from '../reduce/text/not-text.ts';
import * as found from './findings.ts';
import { createFrame, type Recovery } from './header.ts';
import { largestBudget, type Reading, type Trouble, troubleOf } from './intake.ts';
import type { Outcome } from './outcome.ts';
import type { CompressRequest } from './request.ts';

/** A shortened text must be at most this share of the original to be worth a possible restore. */
const WORTHWHILE_SHARE = 0.8;
const NOTICE_CHARS = 400;
const TRIAL: Target = { recovery: { ref: `sha256:${'0'.repeat(64)}` }, ceilingChars: Number.POSITIVE_INFINITY };

interface Target {
  readonly recovery: Recovery;
  readonly ceilingChars: number;
}

/** A way to cut the input, with what must be said about it. */
interface Cut {
  readonly budget: number;
  readonly notes: readonly string[];
  readonly findings: readonly found.CompressFinding[];
  fit(frame: Frame): Fitted;
}

/** Decides what becomes of an input that has been read, and writes it once the fate of the original is known. */
export class Draft {
  readonly #reading: Reading;
  readonly #request: CompressRequest;
  readonly #family: Family;
  /** Set when the original goes through, in which case nothing needs storing. */
  readonly passed: Outcome | undefined;

  constructor(reading: Reading, request: CompressRequest) {
    this.#reading = reading;
    this.#request = request;
    this.#family = reading.route.kind === 'protected' ? 'protected' : (reading.reduction?.family ?? 'listing');
    this.passed = this.#passIfBest();
  }

  /** Whether a repeat of this input may be answered with a notice. */
  get isRepeatable(): boolean {
    return this.#reading.reduction !== undefined;
  }

  /** The shortened text, or the notice for a repeat. If writing it fails, the original or its ends. */
  render(recovery: Recovery, isRepeat = false): Outcome {
    const write = (ceilingChars = Number.POSITIVE_INFINITY): Outcome => {
      const target = { recovery, ceilingChars };
      return isRepeat ? this.#repeat(target) : this.#shorten(target);
    };
    return this.#request.refit?.(write) ?? write();
  }

  #shorten(target: Target): Outcome {
    const { reduction, trouble, route, bytes, sample, stopwatch } = this.#reading;
    if (trouble) return this.#afterTrouble(trouble, target);
    if (route.kind === 'protected') return this.#write(this.#protectedStart(), target);
    const cut = { budget: this.#familyBudget(), notes: [], findings: [] };
    if (!reduction) {
      return this.#write(
        { ...cut, findings: [found.notText()], fit: (frame) => fitNotText(sample, bytes, frame) },
        target,
      );
    }
    try {
      return stopwatch.time(() => this.#write({ ...cut, fit: (frame) => reduction.fit(frame) }, target));
    } catch (error) {
      return this.#afterTrouble(troubleOf(error), target);
    }
  }

  #repeat(target: Target): Outcome {
    const fit = (frame: Frame): Fitted => fitRepeat(this.#reading.reduction, this.#reading.ends.lines, frame);
    const budget = Math.min(NOTICE_CHARS, this.#familyBudget());
    return { ...this.#write({ budget, notes: [], findings: [], fit }, target), status: 'reused' };
  }

  #passIfBest(): Outcome | undefined {
    const { original, route, trouble, chars, sample } = this.#reading;
    const { budgetChars, minChars, maxProtectedChars = Number.POSITIVE_INFINITY } = this.#request.settings;
    if (!original) return undefined;
    if (budgetChars === undefined ? chars < minChars : chars <= budgetChars) {
      if (route.kind !== 'protected' || chars <= maxProtectedChars) return this.#pass(original, []);
    }
    if (route.kind === 'protected') {
      if (trouble || chars > maxProtectedChars) return undefined;
      return this.#pass(original, budgetChars === undefined ? [] : [found.protectedOverBudget(route.reason, chars)]);
    }
    if (budgetChars !== undefined) return undefined;
    if (trouble && 'fault' in trouble) return this.#pass(original, [found.internalError(trouble.fault, true)]);
    if (route.kind === 'not-text') return undefined;

    const budget = this.#familyBudget();
    // What we shortened as a listing may read as a log the second time, and must not be cut again for that.
    const isOurs = chars <= largestBudget(this.#request.settings) && accountsForEveryLine(sample);
    const savesLittle = (): boolean =>
      chars * WORTHWHILE_SHARE < budget && chars * WORTHWHILE_SHARE < this.#shorten(TRIAL).usedChars;
    return chars <= budget || isOurs || savesLittle() ? this.#pass(original, []) : undefined;
  }

  #familyBudget(): number {
    const { settings } = this.#request;
    const { reduction } = this.#reading;
    if (settings.budgetChars !== undefined) return settings.budgetChars;
    if (reduction?.family === 'json') return settings.jsonBudgetChars;
    return reduction?.family === 'listing' ? settings.listingBudgetChars : settings.logBudgetChars;
  }

  #afterTrouble(trouble: Trouble, target: Target): Outcome {
    const { original, ends } = this.#reading;
    const cut = { budget: this.#familyBudget(), fit: (frame: Frame): Fitted => ends.fitBoth(frame) };
    if ('limit' in trouble) return this.#write({ ...cut, ...pastLimit(trouble.limit) }, target);
    if (original && this.#request.settings.budgetChars === undefined) {
      return this.#pass(original, [found.internalError(trouble.fault, true)]);
    }
    const findings = [found.internalError(trouble.fault, false)];
    return this.#write({ ...cut, notes: ['internal error'], findings }, target);
  }

  #protectedStart(): Cut {
    const budget = this.#request.settings.maxProtectedChars ?? 0;
    return { budget, ...pastLimit('maxProtectedChars'), fit: (frame) => this.#reading.ends.fitStart(frame) };
  }

  #pass(original: readonly Uint8Array[], findings: readonly found.CompressFinding[]): Outcome {
    const { chars, ends } = this.#reading;
    const kept = ends.lines > 0 ? [{ from: 1, to: ends.lines, reason: 'unchanged' }] : [];
    const status = isIncomplete(findings) ? 'incomplete' : 'unchanged';
    return {
      status,
      family: this.#family,
      output: original,
      ref: null,
      inputChars: chars,
      usedChars: chars,
      kept,
      findings,
    };
  }

  #write(cut: Cut, { recovery, ceilingChars }: Target): Outcome {
    const { masks, chars } = this.#reading;
    const {
      settings,
      ceilingChars: hostCeiling = cut.budget,
      sourceWasCut,
      restoreRoute,
      lateExitCode,
    } = this.#request;
    const notes = [...cut.notes];
    if (masks > 0) notes.push(`${counted(masks, 'secret')} masked`);
    if (sourceWasCut) notes.push('original already cut by the host');
    const exitCode = lateExitCode?.() ?? settings.exitCode;
    const facts = { exitCode, notes, recovery, route: restoreRoute ?? { kind: 'shell' } };
    const fitted = cut.fit(createFrame(Math.min(cut.budget, hostCeiling, ceilingChars), facts));
    const findings = [...cut.findings, ...found.findingsOfShortening(fitted, masks, recovery)];
    return {
      status: isIncomplete(findings) ? 'incomplete' : 'shortened',
      family: this.#family,
      output: fitted.text,
      ref: 'ref' in recovery ? recovery.ref : null,
      inputChars: chars,
      usedChars: fitted.text.length,
      kept: fitted.kept,
      findings,
    };
  }
}

function isIncomplete(findings: readonly found.CompressFinding[]): boolean {
  return findings.some((finding) => finding.severity === 'error');
}

function pastLimit(option: string): Pick<Cut, 'notes' | 'findings'> {
  return { notes: [`over ${flagOf(option)}`], findings: [found.limitExceeded(option)] };
}

function fitRepeat(reduction: Reduction | undefined, lines: number, frame: Frame): Fitted {
  const isJson = reduction?.family === 'json';
  const kept = `same ${counted(lines, 'line')} as earlier in this session`;
  const header = frame.header({ kept, notes: [], selectors: isJson ? 'pointer' : 'lines' }, frame.budget - 1);
  const headline = reduction?.headline(frame.budget - header.length - 2) ?? '';
  const text = headline ? `${header}\n${headline}\n` : `${header}\n`;
  return { text, kept: [], failuresLeftOut: 0 };
}
