import type { Finding } from '../base/finding.ts';
import type { Family, KeptRange } from '../engine/contract.ts';

export type CompressStatus = 'shortened' | 'unchanged' | 'reused' | 'incomplete';

export type CompressRuleId =
  | 'limit-exceeded'
  | 'time-budget-exceeded'
  | 'failures-left-out'
  | 'protected-over-budget'
  | 'not-recoverable'
  | 'internal-error'
  | 'not-text'
  | 'table-filled'
  | 'secrets-masked';

/** What `compress --json` prints. */
export interface CompressReport {
  readonly schemaVersion: '1';
  readonly status: CompressStatus;
  readonly family: Family;
  readonly text: string;
  /** With all 64 digits; null when nothing was left out or the original was not kept. */
  readonly ref: string | null;
  readonly inputChars: number;
  readonly usedChars: number;
  readonly kept: readonly KeptRange[];
  readonly findings: readonly Finding<CompressRuleId>[];
}
