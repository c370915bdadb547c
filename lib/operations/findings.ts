import type { Finding, Severity } from '../base/finding.ts';
import { flagOf } from '../base/option-names.ts';
import { counted } from '../base/text.ts';
import type { Fitted } from '../reduce/contract.ts';
import type { Recovery } from './header.ts';
import type { CompressRuleId } from './report.ts';

/** A finding of severity `error` makes a report incomplete. */
export type CompressFinding = Finding<CompressRuleId>;

function finding(ruleId: CompressRuleId, severity: Severity, message: string, suggestion?: string): CompressFinding {
  return { ruleId, severity, message, location: { file: null, pointer: null }, suggestion: suggestion ?? null };
}

export function limitExceeded(option: string): CompressFinding {
  const ruleId = option === 'timeoutMs' ? 'time-budget-exceeded' : 'limit-exceeded';
  return finding(ruleId, 'error', `${flagOf(option)} was exceeded`, `raise ${flagOf(option)}`);
}

export function internalError(cause: string, originalShown: boolean): CompressFinding {
  const message = `internal error, so ${originalShown ? 'the original is' : 'the head and tail are'} shown: ${cause}`;
  return finding('internal-error', originalShown ? 'warning' : 'error', message);
}

export function protectedOverBudget(reason: string, chars: number): CompressFinding {
  const message = `${reason} is never shortened, and has ${counted(chars, 'character')}`;
  return finding('protected-over-budget', 'error', message, 'ask the tool for a smaller part');
}

export function notText(): CompressFinding {
  return finding('not-text', 'warning', 'the input is not UTF-8 text', 'convert it to UTF-8');
}

export function findingsOfShortening(fitted: Fitted, masks: number, recovery: Recovery): CompressFinding[] {
  const findings = (fitted.tablesFilled ?? []).map((table) => finding('table-filled', 'warning', table));
  if (fitted.failuresLeftOut > 0) {
    const message = `${counted(fitted.failuresLeftOut, 'distinct failure')} did not fit`;
    findings.push(finding('failures-left-out', 'error', message, 'raise --budget-chars or --error-lines'));
  }
  if (masks > 0) findings.push(finding('secrets-masked', 'info', `${counted(masks, 'secret')} masked`));
  if ('reason' in recovery) {
    const severity = recovery.byChoice ? 'warning' : 'error';
    findings.push(finding('not-recoverable', severity, `the original was not kept: ${recovery.reason}`));
  }
  return findings;
}
