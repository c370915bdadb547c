import { toBytes } from '../base/bytes.ts';
import { compilePattern } from '../base/pattern.ts';
import { Draft } from './draft.ts';
import { Intake } from './intake.ts';
import { reportOf } from './outcome.ts';
import type { CompressReport } from './report.ts';
import type { CompressRequest } from './request.ts';
import { NOT_STORED } from './safekeeping.ts';

/** Shortens a text with no store, synchronously. */
export function compressText(text: string, request: CompressRequest): CompressReport {
  const { keep, drop } = request.settings;
  const intake = new Intake(request, {
    keep: keep.map((source) => compilePattern(source, 'keep')),
    drop: drop.map((source) => compilePattern(source, 'drop')),
  });
  intake.push(toBytes(text));
  const draft = new Draft(intake.finish(), request);
  return reportOf(draft.passed ?? draft.render(NOT_STORED));
}
