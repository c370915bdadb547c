import type { Finding } from '../base/finding.ts';

export type HistoryRuleId = 'outcomes-left-out' | 'thinking-left-out' | 'not-recoverable' | 'internal-error';

/** What became of the results of one request. */
export interface HistoryReport {
  readonly schemaVersion: '1';
  /** `incomplete` once the outcome of a call had to go. */
  readonly status: 'unchanged' | 'shortened' | 'incomplete';
  /** How many texts the results hold, and how many of those are packed. */
  readonly results: number;
  readonly packed: number;
  /** Of all results together, before and after. */
  readonly inputChars: number;
  readonly usedChars: number;
  /** With a budget in tokens; otherwise null. */
  readonly usedTokens: number | null;
  /** The text that no budget covers: prompts, tools, messages, thinking and the calls' arguments. */
  readonly otherChars: number;
  /** The part of that which is arguments. */
  readonly argumentChars: number;
  /** Whether this request changes a result that an earlier one sent. The prompt cache then misses from there on. */
  readonly edited: boolean;
  readonly findings: readonly Finding<HistoryRuleId>[];
}

/** The call that a result answers. */
export interface QueryContext<Message = unknown> {
  readonly toolName: string;
  /** The call's arguments. */
  readonly input: unknown;
  /** The history in its own form, up to and including the message that makes the call. */
  readonly messages: readonly Message[];
}
