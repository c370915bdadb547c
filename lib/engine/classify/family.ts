// Tells a log from a listing. A log says how a run went. A listing is something that the agent asked to see, and it
// may hold any number of failure words: a document, an issue's comments, a search for "error".
import { groupBy } from '../../base/lists.ts';
import type { Options } from '../contract.ts';
import type { Line as InputLine, Start } from '../input/lines.ts';
import { asDisplayed } from '../input/terminal.ts';
import { GRADE } from '../signals/grade.ts';
import { cellsOf, hitIn, isField } from '../signals/rows.ts';
import type { Template } from '../signals/templates.ts';
import { CLOSING_SUCCESS, EXIT_STATUS, PROGRESS } from '../signals/vocabulary.ts';
import { type Purpose, purposeOf } from './command/purpose.ts';
import { isTree, markupOf, type Shape, shapeOf } from './shape.ts';

type Line = InputLine & { readonly template: Template };

export const HUGE_LINE_CHARS = 4000;
const OUTCOME_WORD = /\bpass(?:ed|ing)\b|\bfail(?:ed|ing|ures?)\b|\bbuild succe/i;
const CLOSING_LINES = 12;
const ENOUGH_LINES = 5;

const isAsked = ({ kind }: Purpose): boolean => kind === 'search' || kind === 'files' || kind === 'show';

/** What is known of some lines before any is judged. */
export interface Outlook {
  /** Unless the user, the command or the input's start settles it, `isLog` has to. */
  readonly family: 'log' | 'listing' | undefined;
  readonly shape: Shape | undefined;
}

export function outlookOf({ text, isRunnerLog }: Start, { family, command, exitCode, query }: Options): Outlook {
  const markup = family === 'log' ? undefined : markupOf(text);
  if (markup) return { family: 'listing', shape: markup };
  const purpose = purposeOf(command);
  const mayBeListing =
    family === 'listing' || (family !== 'log' && (isAsked(purpose) || (purpose.kind === 'unknown' && !isRunnerLog)));
  // A build tool may be asked to draw something.
  const mayBeTree = (): boolean => family !== 'log' && !isRunnerLog && !exitCode && isTree(text.split('\n', 400));
  if (!mayBeListing && !mayBeTree()) return { family: 'log', shape: undefined };
  const lines = text.split('\n').flatMap((line) => asDisplayed(line).split('\r'));
  if (query !== undefined && text.length > HUGE_LINE_CHARS * lines.length)
    return { family: 'listing', shape: { kind: 'sentences' } };
  // A command that shows something, and is known to have succeeded, showed it.
  const isListing = family === 'listing' || (exitCode === 0 && isAsked(purpose) && !isRunnerLog);
  return { family: isListing ? 'listing' : undefined, shape: shapeOf(lines, purpose.kind) };
}

interface Judged {
  readonly options: Options;
  readonly start: Start;
  readonly lines: readonly Line[];
  readonly totalLines: number;
}

/** In doubt it is a listing, of which more is shown. */
export function isLog(input: Judged, shape: Shape | undefined): boolean {
  const { options, totalLines } = input;
  const { isRunnerLog } = input.start;
  const purpose = purposeOf(options.command);
  // A runner's marks may be quoted in an issue or found by a search. Otherwise a job's log was fetched.
  if (isRunnerLog) return purpose.kind !== 'search' && shape?.kind !== 'document' && shape?.kind !== 'fields';
  const { exitCode } = options;
  const hasFailed = exitCode !== undefined && exitCode !== 0;
  // What a row holds is data, whatever its words.
  const lines = input.lines.filter((line) => line.template.kind === 'blank' || !isRow(line, shape));
  const hasLabel = lines.some(({ template }) => template.grade === GRADE.label);
  const hasCrash = lines.some(isOfCrash);

  // `grep` and `find` exit 1 or 2 for a file that they could not read, and still list the others.
  if (purpose.kind === 'search' || purpose.kind === 'files') return hasFailed && !shape && hasCrash;
  if (purpose.kind === 'show' || shape?.kind === 'help' || shape?.kind === 'dry run')
    return hasFailed && shape?.kind !== 'hits' && (hasLabel || hasCrash);
  if (shape?.kind === 'hits') return hasLabel || hasFailed;
  if (shape?.kind === 'tree' && !hasFailed)
    return hasLabel || input.lines.some(({ template }) => template.kind === 'pass');
  if (purpose.kind === 'log' || isRun(input.lines, totalLines, shape, exitCode)) return true;
  if (hasFailed)
    return shape === undefined || hasLabel || hasCrash || (shape.kind !== 'paths' && input.lines.some(isFailure));
  if (shape?.kind === 'document' || shape?.kind === 'fields')
    return exitCode === undefined && endsInFailure(lines, totalLines);
  if (shape) return hasLabel && (hasCrash || shape.kind === 'table');
  if (EXIT_STATUS.test(lines.at(-1)?.text ?? '')) return true;
  if (exitCode === undefined || hasCrash) return lines.some(isFailure);
  // It succeeded, so a failure must be more than a label: a failed test, a diagnostic or a service's record.
  const isOfRun = ({ template }: Line): boolean => template.kind === 'title' || template.isPlaced || template.isLogged;
  return lines.some((line) => isFailure(line) && isOfRun(line));
}

function isRow({ text }: Line, shape: Shape | undefined): boolean {
  if (shape?.kind === 'hits') return hitIn(text, '', true) !== undefined;
  if (shape?.kind === 'fields') return isField(text.slice(0, 600));
  return shape?.kind === 'table' && cellsOf(text.slice(0, 600), shape.separator).length >= 3;
}

const isFailure = ({ template }: Line): boolean => template.grade >= GRADE.report;

function isOfCrash({ template: { kind, grade } }: Line): boolean {
  return kind === 'opener' || kind === 'detail' || kind === 'frame' || (kind === 'totals' && grade > 0);
}

function endsInFailure(lines: readonly Line[], totalLines: number): boolean {
  return lines
    .slice(-CLOSING_LINES)
    .some(({ number, template }) => totalLines - number < CLOSING_LINES && template.grade === GRADE.label);
}

const testsIn = ({ text }: Line): number => Number(/\b(\d+) (?:examples|tests|specs|pass)/.exec(text)?.[1] ?? 0);

/** It ends by saying how it went, is mostly passed tests, or has totals beside passed tests or diagnostics. */
function isRun(
  lines: readonly Line[],
  totalLines: number,
  shape: Shape | undefined,
  exitCode: number | undefined,
): boolean {
  const count = (test: (line: Line) => boolean): number => lines.filter(test).length;
  const isClosing = ({ number, template, text }: Line): boolean =>
    totalLines - number < CLOSING_LINES &&
    (CLOSING_SUCCESS.test(text) ||
      (template.kind === 'totals' && template.group.count < totalLines / 2 && OUTCOME_WORD.test(text)));
  // Prose or a captured screen may mention totals too. A run that passed is cut hard, so its lines
  // must be mostly routine, or else as few as the names of its tests.
  const leads = groupBy(lines, ({ template }) => template.group.lead);
  const isUsualLead = (lead: number): boolean => (leads.get(lead)?.length ?? 0) >= lines.length / ENOUGH_LINES;
  const isRoutine = ({ template: { kind, group }, text }: Line): boolean =>
    kind === 'pass' ||
    kind === 'blank' ||
    kind === 'totals' ||
    group.count >= ENOUGH_LINES ||
    isUsualLead(group.lead) ||
    PROGRESS.test(text);
  const closing = lines.slice(-CLOSING_LINES).filter(isClosing);
  const hasFailed = exitCode === undefined ? shape?.kind !== 'document' && closing.some(isFailure) : exitCode !== 0;
  const passes = count(({ template }) => template.kind === 'pass');
  // A script that runs several tools closes each, and has few lines of one sort.
  const hasSteps = passes > 0 && lines.slice(0, -CLOSING_LINES).some(({ template }) => template.kind === 'totals');
  const isMostlyRoutine = (): boolean => 2 * Math.max(count(isRoutine), ...closing.map(testsIn)) > lines.length;
  if (closing.length > 0 && (hasFailed || (shape?.kind !== 'document' && (hasSteps || isMostlyRoutine())))) return true;
  if (!shape && passes > lines.length / 2) return true;
  // In a document, a warning is only a word.
  const diagnostics =
    shape?.kind === 'document'
      ? 0
      : count(({ template }) => template.grade === GRADE.warning || template.grade === GRADE.placed);
  return Math.max(passes, diagnostics) >= ENOUGH_LINES && lines.some(({ template }) => template.kind === 'totals');
}
