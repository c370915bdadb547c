import { purposeOf } from './command/purpose.ts';
import type { Shape } from './listing/shape.ts';
import { GRADE } from './signals/grade.ts';
import { CLOSING_SUCCESS, EXIT_STATUS } from './signals/vocabulary.ts';
import type { Line } from './text/line.ts';
import type { Survey } from './text/survey.ts';

const OUTCOME_WORD = /\bpass(?:ed|ing)\b|\bfail(?:ed|ing|ures?)\b|\bbuild succe/i;
const CLOSING_LINES = 12;
const ENOUGH_LINES = 5;

/** A log is a test, build or lint run, or holds failure lines. What the agent asked to see, or is in doubt, is a listing. */
export function isLog(survey: Survey, shape: Shape | undefined, isRow: (line: Line) => boolean): boolean {
  const { command, exitCode = 0, family } = survey.options;
  if (family === 'log' || family === 'listing') return family === 'log';
  const lines = survey.lines.filter(({ isScript }) => !isScript);
  const { kind } = purposeOf(command);
  if (survey.isRunnerLog || kind === 'job') return true;
  if (kind === 'search' || kind === 'files' || kind === 'show' || shape?.kind === 'notice')
    return exitCode !== 0 && lines.some((line) => isOfCrash(line) || line.template.grade === GRADE.label);
  if (shape?.kind === 'hits') return lines.some((line) => !isRow(line) && line.template.grade === GRADE.label);
  if (isRun(lines, survey.totalLines, shape)) return true;

  const hasFailure = lines.some(({ template }) => template.grade >= GRADE.report);
  if (!shape) return hasFailure || exitCode !== 0 || EXIT_STATUS.test(lines.at(-1)?.text ?? '');
  // Rows may hold failure words as data. It takes a failure that is no row to make them a log.
  const isStrayFailure = (line: Line): boolean =>
    line.template.grade === GRADE.label && shape.kind === 'table' && !isRow(line);
  return (
    hasFailure &&
    (lines.some((line) => isOfCrash(line) || isStrayFailure(line)) || (exitCode !== 0 && shape.kind !== 'paths'))
  );
}

function isOfCrash({ template: { kind, grade } }: Line): boolean {
  return kind === 'opener' || kind === 'detail' || kind === 'frame' || (kind === 'totals' && grade > 0);
}

/** It ends by saying how it went, is mostly passed tests, or has totals beside passed tests or diagnostics. */
function isRun(lines: readonly Line[], totalLines: number, shape: Shape | undefined): boolean {
  const count = (test: (line: Line) => boolean): number => lines.filter(test).length;
  const isClosing = ({ number, template, text }: Line): boolean =>
    totalLines - number < CLOSING_LINES &&
    (CLOSING_SUCCESS.test(text) ||
      (template.kind === 'totals' && template.group.count < totalLines / 2 && OUTCOME_WORD.test(text)));
  if (lines.slice(-CLOSING_LINES).some(isClosing)) return true;
  const passes = count(({ template }) => template.kind === 'pass');
  if (!shape && passes > lines.length / 2) return true;
  const diagnostics = count(({ template }) => template.grade === GRADE.warning || template.grade === GRADE.placed);
  return Math.max(passes, diagnostics) >= ENOUGH_LINES && lines.some(({ template }) => template.kind === 'totals');
}
