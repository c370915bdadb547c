import { joinBytes, toText } from '../base/bytes.ts';
import type { CompressReport } from './report.ts';

/** A report whose text, when it is the original, is still bytes: they may not be UTF-8, and may be huge. */
export interface Outcome extends Omit<CompressReport, 'schemaVersion' | 'text'> {
  readonly output: string | readonly Uint8Array[];
}

export function reportOf({
  output,
  status,
  family,
  ref,
  inputChars,
  usedChars,
  kept,
  findings,
}: Outcome): CompressReport {
  const text = typeof output === 'string' ? output : toText(joinBytes(output));
  return { schemaVersion: '1', status, family, text, ref, inputChars, usedChars, kept, findings };
}
