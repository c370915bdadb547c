// A log's own ways to show a failure in less than full.
import { present } from '../../../base/lists.ts';
import type { Log, LogFailure } from '../../read/log/index.ts';
import type { LogLine } from '../../read/log/lines.ts';
import { mostOffersIn, type Selection } from '../../select/spend.ts';
import type { Offer } from '../../tree.ts';
import { likelyFailures, rankingOf, scoresOf } from './ranking.ts';
import { wishesOf } from './wishes.ts';

/** The likeliest failure, whole or else by its message. */
export function topFailure(log: Log, selection: Selection<LogLine>): Offer<LogLine>[] {
  const [top] = likelyFailures(log, selection);
  return top ? [{ units: top.whole() }, { units: [top.message] }, { units: [top.message], isBare: true }] : [];
}

/** Every failed test once, and of other failures the first of each sort, which carries the count of its like. */
function unnamedOf(log: Log, selection: Selection<LogLine>): LogFailure[] {
  const taken = new Set<object>([...selection.shown.keys()].map(({ template }) => template.group));
  const unnamed = likelyFailures(log, selection).filter(({ message, testName, marks }) => {
    const { group } = message.template;
    const key = testName.at(-1) ?? group;
    if (marks.some(selection.has) || taken.has(key)) return false;
    taken.add(group).add(key);
    return true;
  });
  return unnamed.slice(0, mostOffersIn(selection.left));
}

/** In as few characters as can be. */
export function shortNames(log: Log, selection: Selection<LogLine>): Offer<LogLine>[] {
  return unnamedOf(log, selection).map((failure) => ({ units: failure.name() }));
}

export function testNames(log: Log, selection: Selection<LogLine>): Offer<LogLine>[] {
  return unnamedOf(log, selection).flatMap((failure) => (failure.testName.length > 0 ? { units: failure.name() } : []));
}

/** A runner's summary names a test as it can be run again, and often says why it failed. So it is used if all fit. */
export function* names(log: Log, selection: Selection<LogLine>): Generator<Offer<LogLine>> {
  const unnamed = unnamedOf(log, selection);
  const fitsAll = selection.costOf(unnamed.flatMap((failure) => failure.summary ?? failure.name())) <= selection.left;
  for (const { summary, name, testName } of unnamed) {
    // A failure with no name but its message is whole once that is shown.
    if (testName.length === 0 && selection.isAtLimit) continue;
    yield { units: summary && (fitsAll || selection.costOf(summary) <= selection.costOf(name())) ? summary : name() };
  }
}

/** The lines that say most in the least room, best first, in sets that belong together. */
export function headlinesOfLog(log: Log): (readonly LogLine[])[] {
  const { ranked } = rankingOf(log);
  if (ranked.length > 0)
    return ranked.slice(0, 8).map(({ message, report, whole }) => present(message, report.name, ...whole()));
  const troubled = [...scoresOf(log)].filter(([{ template }]) => template.grade > 0 && template.kind !== 'totals');
  const closing = [...wishesOf(log)].flatMap(([line, { reason, score }]): [LogLine, number][] =>
    reason === 'totals' || reason === 'tail' ? [[line, score]] : [],
  );
  return (troubled.length > 0 ? troubled : closing)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 2)
    .map(([line]) => [line]);
}
