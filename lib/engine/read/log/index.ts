// A log as a tree. Its lines form blocks, a block with its name is a report, and some reports are the run's failures.
import { present } from '../../../base/lists.ts';
import { once } from '../../../base/memo.ts';
import { ANNOUNCEMENT } from '../../signals/vocabulary.ts';
import type { Failure, Tallied, Tree } from '../../tree.ts';
import { TOO_MANY_FAILURES } from '../failed.ts';
import { outwards, THINNED, treeOfLines } from '../lines.ts';
import { countOf } from './count.ts';
import { type Findings, type Found, findFailures } from './failures.ts';
import { isBlank, type LogLine, linesBelow } from './line.ts';
import type { LogLines } from './lines.ts';
import { briefOf, causeOf, sayingOf, testNameOf, wholeOf } from './parts.ts';
import { isInFailedStep, type Run, readRun } from './run.ts';

export interface LogFailure extends Failure<LogLine>, Found {
  /** The lines that name it, if it is a test. */
  readonly testName: readonly LogLine[];
  /** The line of the runner's summary that names it. */
  readonly summary: readonly LogLine[] | undefined;
  /** The same for failures of which one says it all: tests with one message and the same values, or like diagnostics. */
  saying(): string;
  /** The least that tells which failure it is. */
  name(): readonly LogLine[];
}

export interface Log extends Tree<LogLine>, LogLines, Pick<Findings, 'owners' | 'standings'> {
  readonly run: Run;
  readonly failures: readonly LogFailure[];
}

/** The most lines that come with one for standing under it, as a trace does under its error. */
const MOST_LINES_UNDER = 30;

export function readLog(input: LogLines): Log {
  const run = readRun(input);
  const { found, hasMore, parents, standings, owners } = findFailures(input.lines, run);
  const failures = found.map((one) => failureOf(one, owners));
  const totals = input.lines.filter(
    (line) => line.template.kind === 'totals' && line.template.grade > 0 && isInFailedStep(line, run),
  );
  const { tallied, stated } = countOf(failures, parents, totals);
  return {
    ...input,
    ...treeOfLines(input),
    run,
    standings,
    owners,
    failures: failures.map((failure, at) => ({ ...failure, tallied: tallied[at] as Tallied })),
    statedFailures: stated,
    hasMoreFailures: hasMore || input.thinned?.hasMoreFailures === true,
    limits: present(input.thinned && THINNED, hasMore && TOO_MANY_FAILURES),
    columns: [],
    needs: (line) => present(owners[line.index]?.name, line),
    recordOf: (line) => line,
    spansOf: (line) => [line],
    emphasisOf: () => 'text',
    headingsOf: () => [],
    summaryOf: (line) => [line],
    wholeOf: withLinesUnder,
    detailsOf: (line, near) => outwards(withLinesUnder(line), near),
  };
}

function failureOf({ report, repeats }: Found, owners: Findings['owners']): LogFailure {
  const testName = testNameOf(report, (heading) => owners[heading.index] !== report);
  const mention = repeats.findLast(({ isMention }) => isMention);
  const summary = mention && [mention.block.lead];
  // A test that passes is announced too, so an announced one is shown with the line that says it failed.
  const outcome = ANNOUNCEMENT.test(testName.at(-1)?.body ?? '') ? summary : undefined;
  const inRepeats = repeats.flatMap(({ message, name, isMention }) => present(message, isMention && name));
  return {
    report,
    repeats,
    testName,
    summary,
    message: report.message,
    marks: present(report.message, testName.at(-1), ...inRepeats),
    cause: once(() => causeOf(report)),
    saying: once(() => sayingOf(report, testName.length > 0)),
    whole: once(() => [...wholeOf(report), ...(outcome ?? [])]),
    name: () => outcome ?? (testName.length > 0 ? testName : briefOf(report)),
  };
}

function withLinesUnder(top: LogLine): LogLine[] {
  const lines = new Set<LogLine | undefined>([top]);
  for (const line of linesBelow(top, MOST_LINES_UNDER)) {
    if (lines.has(line.parent) || line.banner === top) lines.add(line);
    else if (!isBlank(line)) break;
  }
  return present(...lines).filter((line) => line === top || !isBlank(line));
}
