// What a log is worth showing for besides its failures: its totals, its ends and its warnings.
import { firstOfEach } from '../../../base/lists.ts';
import { memoized } from '../../../base/memo.ts';
import type { Log } from '../../read/log/index.ts';
import { isBlank, type LogLine, linesAbove, linesBelow } from '../../read/log/line.ts';
import { isOwnPlace } from '../../read/log/reports.ts';
import { isInFailedStep } from '../../read/log/run.ts';
import { GRADE } from '../../signals/grade.ts';
import { POINTED_SOURCE } from '../../signals/vocabulary.ts';
import type { Offer } from '../../tree.ts';
import { edgesOf } from '../edges.ts';
import { rankingOf } from './ranking.ts';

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
const ID_REACH = 40;

export const wishesOf = memoized((log: Log): ReadonlyMap<LogLine, Wish> => {
  const { run, standings } = log;
  const { ranked } = rankingOf(log);
  const wishes = new Map<LogLine, Wish>();
  const wish = (lines: readonly (LogLine | undefined)[], reason: string, score: number): void => {
    for (const line of lines) if (line && score > (wishes.get(line)?.score ?? 0)) wishes.set(line, { reason, score });
  };
  const totals = totalsOf(log);
  wish(totals, 'totals', LEAST.totals);
  wish(
    totals.filter(({ number }) => (run.verdict?.number ?? log.totalLines) - number < FINAL_LINES),
    'totals',
    LEAST.finalTotals,
  );
  wish(
    ranked.map(({ report }) => report.message),
    'failure',
    LEAST.failure,
  );
  if (!log.isCiLog) {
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
    wish([pointed], 'failure', log.isCiLog ? LEAST.frame : LEAST.pointed);
  }
  wish(ranked[0] ? sharingAnId(ranked[0].report.message, log.lines) : [], 'context', LEAST.sharedId);
  wish([log.lines.find(({ template }) => template.role === 'job')], 'job', LEAST.job);
  wish([run.verdict], 'verdict', LEAST.verdict);
  wish(
    run.failedSteps.map(({ start }) => start),
    'step',
    LEAST.step,
  );
  if (!run.isGreen && !ranked.some(({ report }) => report.isNamed))
    wish(beforeBreaks(log), 'context', LEAST.beforeBreak);
  if (run.verdict) return wishes;

  const { head, tail } = edgesOf(log);
  wish(head.filter((line) => !isBlank(line)).slice(0, 1), 'head', LEAST.first);
  wish(tail.filter((line) => !isBlank(line)).slice(0, 1), 'tail', LEAST.last);
  // With no failure and no outcome to show, the reader wants a look at the lines themselves.
  if (ranked.length === 0 && !run.tellsOutcome) wish([...head, ...tail], 'head', LEAST.first);
  const warnings = [...standings].filter(
    ([, standing]) => standing === 'warning' || (run.isGreen && standing === 'stray'),
  );
  const warned = warnings.map(([{ message }]) => message).filter(({ template }) => template.grade !== GRADE.trouble);
  wish(firstOfEachGroup(warned), 'warning', run.isGreen ? LEAST.greenWarning : LEAST.warning);
  const common = log.lines.filter(
    ({ template: { kind, group }, parent, number }) =>
      (kind === 'plain' || kind === 'entry') &&
      !parent &&
      group.fixedWords > 0 &&
      group.count >= Math.max(10, COMMON_SHARE * log.totalLines) &&
      (log.options.headLines !== 0 || number > 8),
  );
  wish(firstOfEachGroup(common), 'repeated', LEAST.repeated);
  return wishes;
});

/** The runner's word that the job failed, unless the header has its exit status. */
export function verdict({ run, options }: Log): Offer<LogLine>[] {
  return run.verdict && options.exitCode === undefined ? [{ units: [run.verdict] }] : [];
}

/** The last count of failures. */
export function closingTotals(log: Log): Offer<LogLine>[] {
  const failing = [...wishesOf(log)].find(([{ template }, { reason }]) => reason === 'totals' && template.grade > 0);
  return failing ? [{ units: [failing[0]] }] : [];
}

/** A CI job has the totals of many steps, which may be less telling than its surest lines. */
export const totalsOfOneRun = (log: Log): Offer<LogLine>[] => (log.isCiLog ? [] : closingTotals(log));

const firstOfEachGroup = (lines: readonly LogLine[]): LogLine[] => firstOfEach(lines, ({ template }) => template.group);

/** Every count of failures and the last of each other count, with a bare "OK" that closes the run under it. */
function totalsOf({ lines, totalLines, run }: Log): LogLine[] {
  const totals = lines.filter((line) => line.template.kind === 'totals' && !line.isScript && isInFailedStep(line, run));
  const telling = totals.filter(
    ({ text, number }) => /pass|fail|err|warn/i.test(text) || totalLines - number < FINAL_LINES,
  );
  const closing = telling
    .slice(-1)
    .flatMap((line) => linesBelow(line, 2).filter(({ body }) => /^(?:OK|PASS)\b/.test(body)));
  return [...firstOfEachGroup(telling.reverse()), ...closing];
}

/** Where a run's routine breaks off in only a few places, the line before is the command or request that caused it. */
function beforeBreaks({ lines, run }: Log): LogLine[] {
  const breaks = lines.filter((line) => line.below && run.isRoutine(line) && !run.isRoutine(line.below));
  return breaks.length <= MAX_BREAKS ? breaks.filter((line) => !isBlank(line) && !isBlank(line.below as LogLine)) : [];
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
