// What a log is worth showing for besides its failures: its totals, its ends, its warnings, and whatever else is new.
import { GRADE } from '../signals/grade.ts';
import { LIBRARY_CODE, POINTED_SOURCE, PROGRESS } from '../signals/vocabulary.ts';
import { isBlank, type LogLine, linesAbove, linesBelow } from '../text/line.ts';
import { edgesOf } from '../text/survey.ts';
import type { Group } from '../text/templates.ts';
import type { Findings } from './failures.ts';
import { isOwnPlace } from './reports.ts';
import { isInFailedStep, isStrong, type Run } from './run.ts';
import type { ScoredLog } from './scored.ts';

/** Why a line is wanted, and the least score that it gets for that. The model's scores add up to 1. */
export interface Wish {
  readonly reason: string;
  readonly score: number;
}

const LEAST = {
  finalTotals: 0.02,
  verdict: 0.015,
  last: 0.01,
  job: 0.01,
  step: 0.006,
  failure: 0.003,
  totals: 0.003,
  first: 0.002,
  sharedId: 0.004,
  cause: 0.02,
  frame: 0.002,
  pointed: 0.01,
  beforeBreak: 0.01,
  repeated: 0.002,
  warning: 0.001,
  greenWarning: 0.003,
} as const;
const FINAL_LINES = 30;
/** One example is shown of a pattern that has this share of the lines. */
const COMMON_SHARE = 0.15;
const TRACED_FAILURES = 3;
const POINTED_FAILURES = 10;
const MAX_TRACED_FRAMES = 30;
const MAX_BREAKS = 3;
const MAX_REMARKS = 40;
const ID_REACH = 40;
const DOCSTRING = /^ {4,}r?("""|''')/;

export function wishesOf(log: ScoredLog): Map<LogLine, Wish> {
  const { survey, run, ranked, standings } = log;
  const wishes = new Map<LogLine, Wish>();
  const wish = (lines: readonly (LogLine | undefined)[], reason: string, score: number): void => {
    for (const line of lines) if (line && score > (wishes.get(line)?.score ?? 0)) wishes.set(line, { reason, score });
  };
  const totals = totalsOf(log);
  wish(totals, 'totals', LEAST.totals);
  wish(
    totals.filter(({ number }) => (run.verdict?.number ?? survey.totalLines) - number < FINAL_LINES),
    'totals',
    LEAST.finalTotals,
  );
  wish(
    ranked.map(({ report }) => report.message),
    'failure',
    LEAST.failure,
  );
  if (!survey.isCiLog) {
    // The model's sources were mostly labelled without their traces, but an agent goes to the project's frames.
    for (const { report } of ranked.slice(0, TRACED_FAILURES)) {
      const frames = report.block.lines.filter((line) => line.template.kind === 'frame' && isOwnPlace(line));
      const opensTrace = (frame: LogLine): boolean => !linesAbove(frame, 3).some((line) => frames.includes(line));
      wish(frames, 'failure', LEAST.frame);
      wish(frames.slice(0, MAX_TRACED_FRAMES).filter(opensTrace), 'failure', LEAST.cause / ranked.length);
      wish(
        report.block.lines.filter(({ template }) => template.kind === 'cause'),
        'failure',
        LEAST.cause / ranked.length,
      );
    }
  }
  for (const { report } of ranked.slice(0, POINTED_FAILURES)) {
    const pointed = report.block.lines.findLast(
      ({ body, number }) => POINTED_SOURCE.test(body) && number < report.message.number + 12,
    );
    wish([pointed], 'failure', survey.isCiLog ? LEAST.frame : LEAST.pointed);
  }
  wish(ranked[0] ? sharingAnId(ranked[0].report.message, survey.lines) : [], 'context', LEAST.sharedId);
  wish([survey.lines.find(({ template }) => template.role === 'job')], 'job', LEAST.job);
  wish([run.verdict], 'verdict', LEAST.verdict);
  wish(
    run.failedSteps.map(({ start }) => start),
    'step',
    LEAST.step,
  );
  if (!run.isGreen && !ranked.some(({ report }) => report.isNamed))
    wish(beforeBreaks(log), 'context', LEAST.beforeBreak);
  if (run.verdict) return wishes;

  const { head, tail } = edgesOf(survey);
  wish(head.slice(0, 1), 'head', LEAST.first);
  wish(tail.slice(0, 1), 'tail', LEAST.last);
  const warnings = [...standings].filter(
    ([, standing]) => standing === 'warning' || (run.isGreen && standing === 'stray'),
  );
  const warned = warnings.map(([{ message }]) => message).filter(({ template }) => template.grade !== GRADE.trouble);
  wish(firstOfEachGroup(warned), 'warning', run.isGreen ? LEAST.greenWarning : LEAST.warning);
  const common = survey.lines.filter(
    ({ template: { kind, group }, parent, number }) =>
      (kind === 'plain' || kind === 'entry') &&
      !parent &&
      group.fixedWords > 0 &&
      group.count >= Math.max(10, COMMON_SHARE * survey.totalLines) &&
      (survey.options.headLines !== 0 || number > 8),
  );
  wish(firstOfEachGroup(common), 'repeated', LEAST.repeated);
  return wishes;
}

/** Every count of failures and the last of each other count, with a bare "OK" that closes the run under it. */
function totalsOf({ survey, run }: ScoredLog): LogLine[] {
  const totals = survey.lines.filter(
    (line) => line.template.kind === 'totals' && !line.isScript && isInFailedStep(line, run),
  );
  const telling = totals.filter(
    ({ text, number }) => /pass|fail|err|warn/i.test(text) || survey.totalLines - number < FINAL_LINES,
  );
  const closing = telling
    .slice(-1)
    .flatMap((line) => linesBelow(line, 2).filter(({ body }) => /^(?:OK|PASS)\b/.test(body)));
  return [...firstOfEachGroup(telling.reverse()), ...closing];
}

function firstOfEachGroup(lines: readonly LogLine[]): LogLine[] {
  const firsts = new Map<Group, LogLine>();
  for (const line of lines) if (!firsts.has(line.template.group)) firsts.set(line.template.group, line);
  return [...firsts.values()];
}

/** Where a run's routine breaks off in only a few places, the line before is the command or request that caused it. */
function beforeBreaks({ survey, run }: ScoredLog): LogLine[] {
  const breaks = survey.lines.filter((line) => line.below && run.isRoutine(line) && !run.isRoutine(line.below));
  return breaks.length <= MAX_BREAKS ? breaks.filter((line) => !isBlank(line) && !isBlank(line.below as LogLine)) : [];
}

/** The opening and closing remarks, where `--head-lines` or `--tail-lines` says how many of them are wanted. */
export function limitedRemarksOf({ survey: { lines, options }, run }: ScoredLog): Set<LogLine> {
  const endsRemarks = (line: LogLine): boolean =>
    run.isRoutine(line) || line.template.grade > 0 || line.template.kind === 'pass';
  const remarks = (edge: readonly LogLine[]): LogLine[] => edge.slice(0, Math.max(0, edge.findIndex(endsRemarks)));
  return new Set([
    ...(options.headLines === undefined ? [] : remarks(lines.slice(0, MAX_REMARKS))),
    ...(options.tailLines === undefined ? [] : remarks(lines.slice(-MAX_REMARKS).reverse())),
  ]);
}

/** A traceback may quote whole functions. Past its first line, a docstring tells nothing of the failure. */
export function quotedDocstringsOf({ survey, owners }: ScoredLog): LogLine[] {
  return survey.lines.flatMap((line) => {
    if (owners[line.index] === undefined) return [];
    const quotes = DOCSTRING.exec(line.body)?.[1];
    if (!quotes || !line.above?.body.trimEnd().endsWith(':') || line.body.split(quotes).length > 2) return [];
    const rest: LogLine[] = [];
    for (let next = line.below; next && /^(?:\s|$)/.test(next.body); next = next.below) {
      rest.push(next);
      if (next.body.includes(quotes)) break;
    }
    return rest;
  });
}

/** A library's frame, with the function that is named over it and the code that is quoted under it. */
export function isLibraryFrame(line: LogLine): boolean {
  // The code right before an exception is where it went wrong, in a library too.
  if (line.parent?.template.kind === 'frame' && linesBelow(line, 2).some((next) => isStrong(next) && !next.parent))
    return false;
  const frames = [line, line.parent, line.below?.parent === line && line.template.grade === 0 ? line.below : undefined];
  return frames.some((frame) => frame?.template.kind === 'frame' && LIBRARY_CODE.test(frame.text));
}

/** Nearby lines that carry a request, job or order id of the message, which few others do. */
function sharingAnId(message: LogLine, lines: readonly LogLine[]): LogLine[] {
  const tokens = message.text.slice(0, 400).match(/[\w-]{5,64}/g) ?? [];
  const ids = tokens.filter((token) => /\d.*\d.*\d/.test(token) && !/^\d{4}-\d\d-\d\d/.test(token));
  const near = lines.slice(Math.max(0, message.index - ID_REACH), message.index + ID_REACH);
  return ids.slice(0, 4).flatMap((id) => {
    const sharing = near.filter((line) => line !== message && line.text.includes(id));
    return sharing.length <= 3 ? sharing : [];
  });
}

/** The lines that say something new: they are no passed test, progress, chatter or library frame. */
export function newLinesOf(log: ScoredLog): LogLine[] {
  if (log.survey.isRunnerLog) return [];
  return log.survey.lines.filter(
    (line) => isOrdinary(line, log.run, log) && !log.run.isRoutine(line) && !isLibraryFrame(line),
  );
}

export function isOrdinary(line: LogLine, run: Run, { owners, standings }: Findings): boolean {
  const { kind, role } = line.template;
  if (kind === 'blank' || kind === 'pass' || role || line.isScript || !isInFailedStep(line, run)) return false;
  const owner = owners[line.index];
  const standing = owner && standings.get(owner);
  return standing !== 'harmless' && standing !== 'repeat' && !PROGRESS.test(line.body);
}
