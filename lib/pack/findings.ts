import type { Finding, Severity } from '../base/finding.ts';
import type { PackRuleId, PackStatus } from './types.ts';

export type PackFinding = Finding<PackRuleId>;

interface Consequence {
  readonly severity: Severity;
  /** The best status that a report with this finding can have. */
  readonly status: PackStatus;
}

const INCOMPLETE: Consequence = { severity: 'error', status: 'incomplete' };
const FAIL: Consequence = { severity: 'error', status: 'fail' };
const WARNING: Consequence = { severity: 'warning', status: 'pass' };

export const CONSEQUENCES: Readonly<Record<PackRuleId, Consequence>> = {
  'budget-too-small-for-required': INCOMPLETE,
  'limit-exceeded': INCOMPLETE,
  'time-budget-exceeded': INCOMPLETE,
  'result-status-unknown': INCOMPLETE,
  'failure-reason-missing': INCOMPLETE,
  'section-text-missing': INCOMPLETE,
  'result-failed': FAIL,
  'no-results-declared': FAIL,
  'duplicate-result-id': FAIL,
  'retrieval-pointer-invalid': FAIL,
  'next-action-missing': WARNING,
  'duplicate-section-name': WARNING,
  'source-hash-malformed': WARNING,
  'section-omitted': { severity: 'info', status: 'pass' },
};

/** A finding gives a place in the document, and never any of its text. */
export function finding(ruleId: PackRuleId, pointer: string | null, message: string, suggestion?: string): PackFinding {
  const { severity } = CONSEQUENCES[ruleId];
  return { ruleId, severity, message, location: { file: null, pointer }, suggestion: suggestion ?? null };
}

export function packStatusOf(findings: readonly PackFinding[]): PackStatus {
  const worstFirst = ['incomplete', 'fail'] as const;
  return worstFirst.find((status) => findings.some(({ ruleId }) => CONSEQUENCES[ruleId].status === status)) ?? 'pass';
}
