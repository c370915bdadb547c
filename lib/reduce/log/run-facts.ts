import { CLOSING_SUCCESS } from '../signals/vocabulary.ts';
import type { Line } from '../text/line.ts';
import type { Survey } from '../text/survey.ts';
import { isStrong } from './blocks.ts';
import { findVerdict, type Verdict } from './phases.ts';

/** What a log says of the run as a whole. */
export interface RunFacts {
  readonly verdict: Verdict | undefined;
  /** Nothing but stray lines says that it failed, and its totals or status say that it did not. */
  readonly isGreen: boolean;
  readonly hasFailedStatus: boolean;
  /** Whether a line is of the run's ordinary chatter. */
  isRoutine(line: Line): boolean;
}

const ROUTINE_LINES = { least: 8, most: 200 };
const LAST_TOTALS = 8;

export function factsOf({ lines, options: { exitCode }, isCiLog }: Survey): RunFacts {
  const verdict = findVerdict(lines, isCiLog);
  const hasFailedStatus = (exitCode !== undefined && exitCode !== 0) || verdict !== undefined;
  const strong = lines.filter((line) => isStrong(line) && !line.isScript);
  const totals = lines.filter(({ template }) => template.kind === 'totals').slice(-LAST_TOTALS);
  const namesFailure = strong.some(({ template }) => ['title', 'outcome', 'totals'].includes(template.kind));
  const endsInFailure = (strong.at(-1)?.number ?? 0) > (totals.at(-1)?.number ?? 0);
  const isQuiet =
    strong.length === 0 && (exitCode === 0 || lines.slice(-LAST_TOTALS).some(({ text }) => CLOSING_SUCCESS.test(text)));
  const hasPassed = totals.some(tellsOfSuccess) ? !endsInFailure : isQuiet;
  // A line that comes once with each failure is part of the reports, however many those are.
  const routineCount = Math.max(ROUTINE_LINES.least, Math.min(2 * strong.length, ROUTINE_LINES.most));
  return {
    verdict,
    isGreen: !hasFailedStatus && !namesFailure && hasPassed,
    hasFailedStatus,
    isRoutine: ({ template }) => template.group.count > routineCount,
  };
}

/** "0 errors" speaks for the run only where it is said once, and not for each batch. */
function tellsOfSuccess({ text, template }: Line): boolean {
  return /pass|success|succeed|\bok\b/i.test(text) || (template.group.count === 1 && /\b0 (?:fail|err)/i.test(text));
}
