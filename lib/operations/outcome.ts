import { joinBytes, toText } from '../base/bytes.ts';
import { encodingOf } from '../base/decode.ts';
import { CompressorError } from '../base/errors.ts';
import type { Finding, Severity } from '../base/finding.ts';
import type { Run } from '../store/contract.ts';
import type { CompressReport, CompressRuleId } from './report.ts';

/** A report whose text, when it is the original, is still bytes: they may not be UTF-8, and may be huge. */
export interface Outcome extends Omit<CompressReport, 'schemaVersion' | 'text'> {
  readonly output: string | readonly Uint8Array[];
  /** Of a log, for the `earlierRuns` of a later request. */
  readonly run?: Run | undefined;
}

const textOfOriginal = (bytes: Uint8Array): string => toText(bytes, encodingOf(bytes));

export function reportOf(outcome: Outcome): CompressReport {
  const { output, status, family, ref, inputChars, usedChars, kept, findings } = outcome;
  const text = typeof output === 'string' ? output : textOfOriginal(joinBytes(output));
  return { schemaVersion: '1', status, family, text, ref, inputChars, usedChars, kept, findings };
}

/** One of severity `error` makes a report incomplete. */
export type CompressFinding = Finding<CompressRuleId>;

export function compressFinding(
  ruleId: CompressRuleId,
  severity: Severity,
  message: string,
  suggestion: string | null = null,
): CompressFinding {
  return { ruleId, severity, message, location: { file: null, pointer: null }, suggestion };
}

/** The finding that the original was not kept, unless that is because the caller refuses to store secrets. */
export function storeFailureIn({ findings }: Outcome, secrets: string | undefined): CompressFinding | undefined {
  if (secrets === 'refuse' && findings.some(({ ruleId }) => ruleId === 'secrets-masked')) return undefined;
  return findings.find(({ ruleId, severity }) => ruleId === 'not-recoverable' && severity === 'error');
}

/** Inside a host, the original is better than a text that a fault of ours has damaged or cut off from its rest. */
export function throwIfFaulty(outcome: Outcome, secrets: string): void {
  for (const { ruleId, message } of outcome.findings) {
    if (ruleId === 'internal-error') throw new Error(message);
    if (ruleId === 'time-budget-exceeded') throw new CompressorError('BAD_DOCUMENT', 'shortening took too long');
  }
  const storeFailure = storeFailureIn(outcome, secrets);
  if (storeFailure) throw new CompressorError('STORE_UNAVAILABLE', storeFailure.message);
}

/** Whether we could not read the input. Inside a host it then goes through, as the model may make more of it. */
export function isUnreadable({ findings }: Outcome): boolean {
  return findings.some(({ ruleId }) => ruleId === 'not-text');
}
