// The count that a line of a log carries for its like. It says no more than is true of every line that it covers.
import { firstOfEach, groupBy } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import { isPart } from '../input/lines.ts';
import type { Log } from '../read/log/index.ts';
import type { LogLine } from '../read/log/line.ts';
import { fileOf, placedLineOf, wordingOf } from '../read/log/parts.ts';
import { MEASUREMENTS, RULE_CODE } from '../signals/vocabulary.ts';
import type { Repeats } from './lines.ts';
import { countMarker } from './markers.ts';

/** From so many on, ordinary lines get a count, and identical ones a count of their own within their group.
 * With more wordings than that, a rule is counted as a whole. */
const MANY = { ordinary: 5, identical: 20, wordings: 3 };

/** With `showsLeads`, lines are printed with times or job names that they are not compared by. */
export function repeatsOf(line: LogLine, log: Log, isAnswer: boolean, showsLeads: boolean): Repeats | undefined {
  const owner = log.owners[line.index];
  if (isPart(line)) return undefined;
  if (owner ? owner.message !== line || line.template.kind === 'value' : !isOrdinary(line)) return undefined;
  const isNamed = owner?.isNamed === true && !line.template.isLogged;
  const named = isNamed && !isAnswer && log.limits.length === 0 ? ofNamed(line, log) : undefined;
  if (named || (isNamed && !line.template.isPlaced)) return named;

  const { template, parent, banner } = line;
  const { count, group, isIdentical, grade } = template;
  // A small count of identical lines would hide a large one of similar lines. An answer stands only for itself.
  if (count > 1 && isIdentical && (isAnswer || isNamed || 2 * count >= group.count || count >= MANY.identical)) {
    // Inside one report among several, a count would be read as that report's own.
    return {
      of: template.words,
      marker: countMarker(count, showsLeads ? 'similar' : ''),
      needlessAt: parent || banner ? 2 : count,
    };
  }
  // Trouble with another name in quotes may have another cause.
  const like =
    grade > 0 && /['"`‘]/.test(line.body) ? { of: template.words, count } : { of: group, count: group.count };
  if (isAnswer || isNamed || like.count <= 2 || group.fixedWords === 0) return undefined;
  return { of: like.of, marker: countMarker(like.count, 'similar'), needlessAt: like.count };
}

function isOrdinary({ template: { kind, role, group }, parent, text }: LogLine): boolean {
  const isPlain = kind === 'plain' || kind === 'entry' || kind === 'pass';
  return isPlain && !role && !parent && group.count >= MANY.ordinary && !MEASUREMENTS.test(text);
}

/** The messages of diagnostics, each once however often it is printed, by their group. */
const diagnosticsOf = memoized((log: Log) => {
  const placed = log.lines.filter(
    (line) => placedLineOf(line) && (line.template.isPlaced || log.owners[line.index]?.message === line),
  );
  return groupBy(
    firstOfEach(placed, (line) => `${fileOf(line)} ${placedLineOf(line)?.body} ${line.body}`),
    ({ template }) => template.group,
  );
});

const byWording = memoized((lines: readonly LogLine[]) => groupBy(lines, wordingOf));

const testsOf = memoized(({ failures }: Log) => {
  const alike = groupBy(
    failures.filter(({ tallied, testName }) => tallied !== 'no' && testName.length > 0),
    ({ saying }) => saying(),
  );
  return new Map([...alike.values()].flatMap((tests) => tests.map(({ message }) => [message, tests])));
});

/** The tests or diagnostics that say the same or, where few do, all that break the same rule. */
function ofNamed(line: LogLine, log: Log): Repeats | undefined {
  const repeats = (like: readonly object[], likeness: string): Repeats | undefined =>
    like.length > 1 ? { of: like, marker: countMarker(like.length, likeness), needlessAt: like.length } : undefined;
  const tests = testsOf(log).get(line);
  if (tests || !placedLineOf(line)) return repeats(tests ?? [], 'failures');
  const ofGroup = diagnosticsOf(log).get(line.template.group) ?? [];
  const same = byWording(ofGroup).get(wordingOf(line)) ?? [];
  const isOfRule = byWording(ofGroup).size > MANY.wordings && RULE_CODE.test(line.body);
  return isOfRule ? repeats(ofGroup, `of this rule ${filesOf(ofGroup)}`) : repeats(same, filesOf(same));
}

const filesOf = memoized((lines: readonly LogLine[]): string => {
  const { size } = new Set(lines.map(fileOf));
  return size > 1 ? `in ${size} files` : 'in this file';
});
