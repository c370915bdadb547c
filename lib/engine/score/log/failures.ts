// A log's own ways to show a failure in less than full.
import { groupBy, present } from '../../../base/lists.ts';
import type { Log, LogFailure } from '../../read/log/index.ts';
import type { LogLine } from '../../read/log/line.ts';
import { fileOf, placedLineOf } from '../../read/log/parts.ts';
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

/** The further places of diagnostics: one in each file, and then the rest. */
export function* places(log: Log, selection: Selection<LogLine>): Generator<Offer<LogLine>> {
  const placed = likelyFailures(log, selection).filter(
    ({ message, testName }) => placedLineOf(message) && testName.length === 0,
  );
  const byFile = groupBy(placed.slice(0, 10 * mostOffersIn(selection.left)), ({ message }) => fileOf(message));
  // Places that follow each other need no marker between them.
  const inFileOrder = [...byFile.values()].map((failures) =>
    failures.sort((a, b) => a.message.index - b.message.index),
  );
  for (const { name } of [...inFileOrder.map(([first]) => first), ...inFileOrder.flat()]) yield { units: name() };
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
