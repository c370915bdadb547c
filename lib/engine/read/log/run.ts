import { GRADE } from '../../signals/grade.ts';
import { CLOSING_SUCCESS, EXIT_STATUS } from '../../signals/vocabulary.ts';
import type { LogLine } from './line.ts';
import type { LogLines } from './lines.ts';

/** What a log says of the run as a whole. */
export interface Run {
  /** A CI runner's last word that the job failed. */
  readonly verdict: LogLine | undefined;
  /** The parts of a CI job that failed. The rest is set-up and clean-up, with errors of its own that did no harm. */
  readonly failedSteps: readonly Step[];
  /** The number of the line where a CI job's clean-up starts. Steps before it may still print the failure's details. */
  readonly cleanUp: number;
  readonly hasFailedStatus: boolean;
  /** Nothing but stray lines says that it failed, and its totals or status say that it did not. */
  readonly isGreen: boolean;
  /** It has a verdict, totals, passed tests or a closing word of success. */
  readonly tellsOutcome: boolean;
  /** Whether a line is of the run's ordinary chatter. */
  isRoutine(line: LogLine): boolean;
}

export interface Step {
  /** Unknown where no rule knows the runner. */
  readonly start: LogLine | undefined;
  readonly end: LogLine;
}

const ROUTINE_LINES = { least: 8, most: 200 };
const LAST_TOTALS = 8;
const MAX_STEPS = 50;

export const isStrong = (line: LogLine): boolean => line.template.grade >= GRADE.report;

export function isExitStatus(line: LogLine): boolean {
  return line.template.kind === 'message' && !line.isScript && line.text.length < 200 && EXIT_STATUS.test(line.text);
}

export function readRun({ lines, options: { exitCode }, isCiLog }: LogLines): Run {
  const failedSteps = failedStepsOf(lines, isCiLog);
  const verdict = failedSteps.at(-1)?.end;
  const hasFailedStatus = (exitCode !== undefined && exitCode !== 0) || verdict !== undefined;
  const strong = lines.filter((line) => isStrong(line) && !line.isScript);
  // A line that comes once with each failure is part of the reports, however many those are.
  const routineCount = Math.max(ROUTINE_LINES.least, Math.min(2 * strong.length, ROUTINE_LINES.most));
  return {
    verdict,
    failedSteps,
    cleanUp:
      lines.find(({ number, template }) => template.role === 'clean-up' && number > (verdict?.number ?? 0))?.number ??
      Infinity,
    hasFailedStatus,
    isGreen: !hasFailedStatus && saysItPassed(lines, strong, exitCode),
    tellsOutcome:
      verdict !== undefined ||
      endsInSuccess(lines) ||
      lines.some(({ template: { kind } }) => kind === 'totals' || kind === 'pass'),
    isRoutine: ({ template }) => template.group.count > routineCount,
  };
}

/** All of a log counts as its failed step if it is no CI job's. */
export function isInFailedStep({ number }: LogLine, { failedSteps }: Run): boolean {
  for (const { start, end } of failedSteps) if (number <= end.number && number >= (start?.number ?? 0)) return true;
  return failedSteps.length === 0;
}

function failedStepsOf(lines: readonly LogLine[], isCiLog: boolean): Step[] {
  const steps: Step[] = [];
  let start: LogLine | undefined;
  for (const line of lines) {
    const { role } = line.template;
    if (role === 'step' || role === 'command') start = line;
    else if (role === 'verdict') {
      if (steps.length > 0 && steps.at(-1)?.start === start) steps.pop();
      steps.push({ start, end: line });
    }
  }
  if (steps.length === 0) {
    const end = isCiLog ? lines.findLast(isExitStatus) : undefined;
    return end ? [{ start: undefined, end }] : [];
  }
  // A step may be marked with an error and go on. The first that exits with a status did fail.
  const first = steps.findIndex(({ end }) => isExitStatus(end));
  return steps.slice(first).slice(0, MAX_STEPS);
}

function saysItPassed(lines: readonly LogLine[], strong: readonly LogLine[], exitCode: number | undefined): boolean {
  if (strong.some(({ template: { kind } }) => kind === 'title' || kind === 'outcome' || kind === 'totals'))
    return false;
  const totals = lines.filter(({ template }) => template.kind === 'totals').slice(-LAST_TOTALS);
  if (totals.some(tellsOfSuccess)) return (strong.at(-1)?.number ?? 0) <= (totals.at(-1)?.number ?? 0);
  if (strong.length > 0) return false;
  return exitCode === 0 || endsInSuccess(lines);
}

const endsInSuccess = (lines: readonly LogLine[]): boolean =>
  lines.slice(-LAST_TOTALS).some(({ text }) => CLOSING_SUCCESS.test(text));

/** "0 errors" speaks for the run only where it is said once, and not for each batch. */
function tellsOfSuccess({ text, template }: LogLine): boolean {
  return /pass|success|succeed|\bok\b/i.test(text) || (template.group.count === 1 && /\b0 (?:fail|err)/i.test(text));
}
