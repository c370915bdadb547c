import { CompressorError } from '../base/errors.ts';
import type { Recovery } from '../base/ref.ts';
import { counted } from '../base/text.ts';
import type { Fitted } from '../engine/contract.ts';
import { afterTrouble, type Cut, type Pass } from './decide.ts';
import { createFrame, headerFacts } from './header.ts';
import { type CompressFinding, compressFinding, type Outcome } from './outcome.ts';
import { type Reading, troubleOf } from './read.ts';
import type { CompressRequest } from './request.ts';
import { meetsCap, shrinkToFit } from './shrink.ts';

export function renderOriginal({ family, chars, ends }: Reading, { original, findings }: Pass): Outcome {
  const status = hasError(findings) ? 'incomplete' : 'unchanged';
  const kept = ends.lines > 0 ? [{ from: 1, to: ends.lines, reason: 'unchanged' }] : [];
  return { status, family, output: original, ref: null, inputChars: chars, usedChars: chars, kept, findings };
}

/** The fullest text that meets every limit of the request. */
export function render(reading: Reading, cut: Cut, recovery: Recovery, request: CompressRequest): Outcome {
  const within = (chars: number): Outcome => renderWithin(chars, reading, cut, recovery, request);
  const fits = (outcome: Outcome): boolean => meetsLimits(outcome, request);
  const { ceiling, tokens } = request;
  const fullest = within(ceiling ? Math.max(1, ceiling.size - ceiling.sizeOf('')) : Infinity);
  if (fits(fullest)) return fullest;
  const best = shrinkToFit(1, fullest.usedChars - 1, within, fits);
  return best ?? noRoom(tokens ? 'budgetTokens' : 'budgetChars');
}

function meetsLimits({ output, family }: Outcome, { settings, tokens, ceiling }: CompressRequest): boolean {
  if (typeof output !== 'string') return true;
  if (!meetsCap(output, ceiling)) return false;
  if (family === 'protected') return output.length <= (settings.maxProtectedChars ?? Infinity);
  return output.length <= (settings.budgetChars ?? Infinity) && meetsCap(output, tokens);
}

export function noRoom(option: string): never {
  throw new CompressorError('BAD_OPTION', `${option} leaves no room even for a marker`, { option });
}

function renderWithin(
  chars: number,
  reading: Reading,
  cut: Cut,
  recovery: Recovery,
  request: CompressRequest,
): Outcome {
  const budget = Math.min(chars, cut.budget);
  let fitted: Fitted;
  try {
    fitted = cut.fit(createFrame(budget, headerFacts(reading, cut.notes, recovery, request)));
  } catch (error) {
    if (reading.kind !== 'reduced') throw error;
    const trouble = troubleOf(error);
    const instead = afterTrouble(trouble, reading, request.settings);
    if (instead.kind === 'pass') return renderOriginal(reading, instead);
    return renderWithin(chars, { ...reading, kind: 'failed', trouble }, instead, recovery, request);
  }

  const output = request.wrap?.(fitted.text) ?? fitted.text;
  const findings = [...cut.findings, ...findingsOf(fitted, reading.masks, recovery)];
  const status = hasError(findings) ? 'incomplete' : 'shortened';
  return {
    status: cut.kind === 'repeat' ? 'reused' : status,
    family: reading.family,
    output,
    ref: 'ref' in recovery ? recovery.ref : null,
    inputChars: reading.chars,
    usedChars: output.length,
    kept: fitted.kept,
    findings,
  };
}

function findingsOf({ limits = [], failuresLeftOut }: Fitted, masks: number, recovery: Recovery): CompressFinding[] {
  const findings = limits.map((limit) => compressFinding('table-filled', 'warning', limit));
  if (failuresLeftOut !== 0) {
    const message = `${counted(failuresLeftOut, 'distinct failure')} did not fit`;
    findings.push(compressFinding('failures-left-out', 'error', message, 'raise --budget-chars or --error-lines'));
  }
  if (masks > 0) findings.push(compressFinding('secrets-masked', 'info', `${counted(masks, 'secret')} masked`));
  if ('reason' in recovery) {
    const severity = recovery.byChoice ? 'warning' : 'error';
    findings.push(compressFinding('not-recoverable', severity, `the original was not kept: ${recovery.reason}`));
  }
  return findings;
}

function hasError(findings: readonly CompressFinding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}
