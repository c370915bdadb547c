import type { Line } from '../lines/line.ts';
import type { Claim, Survey } from '../lines/survey.ts';
import { WEIGHTS } from '../weights.ts';
import { isStrong, opensBlock } from './blocks.ts';
import { claimsOf } from './claims.ts';
import { type Failure, findFailures, type RunFacts } from './failures.ts';
import { markNamedReports } from './named-reports.ts';
import { findVerdict, isExitStatus } from './phases.ts';

/** What is known of a log whatever the budget. */
export interface LogPlan {
  readonly survey: Survey;
  readonly run: RunFacts;
  readonly failures: readonly Failure[];
  /** The failure that each held line belongs to, by the line's index. */
  readonly owners: readonly (Failure | undefined)[];
  readonly claims: ReadonlyMap<Line, Claim>;
  /** It has a failure with a name or a place. */
  readonly isExplained: boolean;
  readonly topWorth: number;
  readonly floor: number;
}

const { floor: FLOOR } = WEIGHTS;
const ROUTINE_LINES = 8;

export function planLog(survey: Survey): LogPlan {
  markNamedReports(survey.lines);
  const run = factsOf(survey);
  const failures = findFailures(survey.lines, run);
  const owners = ownersOf(failures, survey.lines.length);
  const isExplained = failures.some(({ counts, isNamed }) => counts && isNamed);
  const floor: number = run.isGreen ? FLOOR.green : isExplained ? FLOOR.explained : FLOOR.unexplained;
  const telling = failures.filter(({ message }) => !isExitStatus(message));
  const topWorth = telling.reduce<number>((top, { worth }) => Math.max(top, worth), floor);
  const rarity = run.isGreen
    ? 0
    : telling.some(({ counts }) => counts)
      ? WEIGHTS.own.rarity
      : WEIGHTS.own.rarityUnexplained;
  return { survey, run, failures, owners, claims: claimsOf(survey, run, floor, rarity), isExplained, topWorth, floor };
}

/** A heading belongs to a failure too if it heads no other, so that it is never shown with nothing under it. */
function ownersOf(failures: readonly Failure[], lines: number): (Failure | undefined)[] {
  const owners = new Array<Failure | undefined>(lines).fill(undefined);
  const headed = new Map<Line, Failure | undefined>();
  for (const failure of failures) {
    for (const { index } of failure.block.lines) owners[index] = failure;
    for (const heading of failure.headings) headed.set(heading, headed.has(heading) ? undefined : failure);
  }
  for (const [{ index }, failure] of headed) owners[index] ??= failure;
  return owners;
}

function factsOf({ lines, options: { exitCode }, isCiLog }: Survey): RunFacts {
  const verdict = findVerdict(lines, isCiLog);
  const hasFailedStatus = (exitCode !== undefined && exitCode !== 0) || verdict !== undefined;
  const graded = lines.filter((line) => isStrong(line) && !line.isEchoed);
  const totals = lines.filter(({ template }) => template.kind === 'totals');
  const namesFailure = graded.some(({ template }) => template.kind === 'title' || template.kind === 'totals');
  const hasPassed = totals
    .slice(-8)
    .some(
      ({ text, template }) =>
        /pass|success|succeed|\bok\b/i.test(text) || (template.group.count === 1 && /\b0 (?:fail|err)/i.test(text)),
    );
  const endsInFailure = graded.some((line) => line.number > (totals.at(-1)?.number ?? 0));
  const isGreen =
    !hasFailedStatus && !namesFailure && (hasPassed ? !endsInFailure : exitCode === 0 && graded.length === 0);
  // A line that comes once with each failure is part of the reports, however many those are.
  const routineCount = Math.max(ROUTINE_LINES, Math.min(2 * graded.filter(opensBlock).length, 200));
  return { verdict, isGreen, hasFailedStatus, isRoutine: ({ template }) => template.group.count > routineCount };
}
