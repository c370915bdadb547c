// When two reports are of the same failure: within one run, or in two runs of one command.
import { hashOfText } from '../../../base/text.ts';
import { GRADE } from '../../signals/grade.ts';
import { anyOf } from '../../signals/patterns.ts';
import { ANNOUNCEMENT } from '../../signals/vocabulary.ts';
import type { LogLine } from './line.ts';
import { headsTest, isOwnPlace, isTitled, type Report } from './reports.ts';

/** What differs each time that one failure is printed. */
const OCCASION = anyOf(
  [
    /\d{4}[-/]\d\d[-/]\d\d[T ]?|\d\d:\d\d:\d\d[\d.,Z+:]*/, // 2026-01-02T03:04:05.100Z
    /\[ *\d+%\]|\[gw\d+\]/, // [ 50%]
    /^\s*(?:not ok \d+|\d+\))/, // not ok 5
    /\b0x[\da-f]{4,}|@[\da-f]{6,8}\b/, // <Cart at 0x7f6285a9a210>
  ],
  'g',
);
const DURATION = /(?<![\w.])\d[\d.]* ?(?:[mµn]?s|sec(?:onds?)?)\b/g;
/** In a test's name a duration may be what tells it from the next. The runner's own comes last, in brackets or after a mark. */
const TIME_TAKEN = /[[(]\d[\d.]* ?(?:[mµn]?s|sec(?:onds?)?)[\])](?=[^A-Za-z]*$)| \d[\d.]*m?s$(?<=^\s*[✗✘✕✖×] .{4,600})/;
/** What also differs once the code is edited and run again. */
const EDITED = anyOf(
  [
    /(?<=\.\w{1,10}|^\s*\d*):\d+(?::\d+)?|^\s*\d+(?=:\d)/, // cart.ts:12:5
    /\(\d+,\d+\)|:\[\d+,\d+\]|\bline \d+/, // cart.ts(12,5)
    /(?<=\/(?:tmp|T)\/)\S+?(?=[/\s'"]|$)(?:\/pytest-\d+)?/, // /tmp/tmpk2x9
    /(?<=^thread '.{1,200}') \(\d+\)/, // thread 'main' (4711)
    /\[masked-\d+\]/, // [masked-1]
    /([-_=])\1+/, // ____ test_a ____
  ],
  'g',
);
/** Words that a runner puts around a test's name. */
const FRAMING = /\b(?:fail(?:ed|ure)?|error|stdout|stderr|at|setup|teardown|of|collecting|test|run|subtest)\b/gi;
const COMPARED_LINES = 12;
const COMPARED_CHARS = 600;
const MAX_CANDIDATES = 64;

const steady = (line: LogLine | undefined, isName: boolean): string =>
  line?.body
    .slice(0, COMPARED_CHARS)
    .replace(OCCASION, '')
    .replace(isName ? TIME_TAKEN : DURATION, '')
    .trim() ?? '';

/** A number for each report that is the same in another run, whatever its times, durations, addresses and line numbers. */
export function idsAcrossRuns(reports: readonly Report[]): number[] {
  const counts = new Map<string, number>();
  return reports.map((report) => {
    const said = [
      report.message,
      ...report.block.lines.filter(({ template }) => template.kind === 'value').slice(0, 2),
    ];
    const identity = [report.name, ...said]
      .map((line) =>
        steady(line, line === report.name)
          .replace(EDITED, '')
          .replace(/\s+/g, ' '),
      )
      .join('\n');
    // One rule broken at three lines of a file is three failures that read the same.
    const nth = counts.get(identity) ?? 0;
    counts.set(identity, nth + 1);
    return hashOfText(`${nth} ${identity}`);
  });
}

/** For each report that repeats another or only names its test, that other report. */
export function findOriginals(reports: readonly Report[]): Map<Report, Report> {
  const originals = new Map<Report, Report>();
  const firsts = new Map<string, Report>();
  const inSuites = new Map<string, Report[]>();
  const byBanner = new Map<LogLine, Report>();
  for (const report of reports) {
    const own = identityInRun(report);
    const suite = isTitled(report.block) ? steady(report.block.lead.parent, false) : '';
    const identity = suite + own;
    // A runner's closing list repeats the failed tests of all suites, without those.
    const inSuite = suite === '' ? inSuites.get(own)?.shift() : undefined;
    // Under one test's banner, each exception of a chain has an explanation of its own.
    const banner = report.message.template.kind === 'detail' ? report.block.caption : undefined;
    const first = inSuite ?? firsts.get(identity) ?? (banner && byBanner.get(banner));
    if (first) originals.set(report, first);
    else firsts.set(identity, report);
    if (suite && !first) inSuites.set(own, [...(inSuites.get(own) ?? []).slice(0, MAX_CANDIDATES), report]);
    if (banner) byBanner.set(banner, first ?? report);
  }

  for (const [early, late] of printedTwice([...firsts.values()].filter((report) => !originals.has(report))))
    originals.set(early, late);
  const distinct = [...firsts.values()].filter(
    (report) => !originals.has(report) || report.message.template.kind === 'detail',
  );
  const mentions = distinct.filter(({ isMention }) => isMention);
  const names = new NameIndex();
  // What a failed test printed after its announcement is its report, in any words. Its last remark tells most.
  const remarks = new Map<LogLine, Report | undefined>();
  for (const report of distinct) {
    const { name, grade, isMention } = report;
    if (!name || isMention) continue;
    if (grade >= GRADE.trouble) {
      names.add(wordsOfName(name), report);
      remarks.set(name, undefined);
    } else if (grade === GRADE.placed && ANNOUNCEMENT.test(name.body) && (!remarks.has(name) || remarks.get(name))) {
      remarks.set(name, report);
    }
  }
  for (const [name, report] of remarks) if (report) names.add(wordsOfName(name), report);
  const takenBy = new Map<string, Set<Report>>();
  // The last mention is the runner's summary, which says more than the progress line did.
  for (const mention of mentions.reverse()) {
    const words = wordsOfName(mention.block.lead);
    // In one list of names, each is another test.
    const form = formOf(mention.block.lead);
    const taken = takenBy.get(form) ?? new Set<Report>();
    const original = names.find(words, taken);
    takenBy.set(form, taken.add(original ?? mention));
    if (original) originals.set(mention, original);
    else names.add(words, mention);
  }
  for (const [report, original] of originals) originals.set(report, originals.get(original) ?? original);
  return originals;
}

/** How a line marks its test as failed: by what it starts with, or else by something further on. */
export const formOf = ({ body }: LogLine): string =>
  /^\s*(?:\d*([^\w\s]|_)|(not ok)|FAIL|ERROR)/.exec(body)?.slice(1).join('') ?? 'later';

/** A runner may tell of a failed test as it happens, and again in full at the end, under a heading of another form. */
function printedTwice(reports: readonly Report[]): [early: Report, late: Report][] {
  const headed = reports.filter(
    ({ name, isMention, grade }) => name && !isMention && grade >= GRADE.report && headsTest(name),
  );
  const [first, ...others] = headed;
  const isEarly = ({ name }: Report): boolean => formOf(name as LogLine) === formOf(first?.name as LogLine);
  const later = others.filter((report) => !isEarly(report));
  const names = new NameIndex();
  for (const report of later) names.add(wordsOfName(report.name as LogLine), report);
  const taken = new Set<Report>();
  return headed.flatMap((early): [Report, Report][] => {
    const late = isEarly(early) && names.find(wordsOfName(early.name as LogLine), taken);
    return late && late.block.lead.index > early.block.lead.index && taken.add(late) ? [[early, late]] : [];
  });
}

function identityInRun({ message, name, block, isNamed, grade }: Report): string {
  // Warnings are many and are never counted, so their text will do.
  if (grade < GRADE.placed) return message.text;
  // A diagnostic names its own file and line, whatever heading it is printed under.
  const isDiagnostic = !isTitled(block) && !block.caption && !(name && headsTest(name)) && isOwnPlace(message);
  if (!isNamed || message.template.isLogged) return steady(message, message === name);
  if (isDiagnostic && message === block.lead) return message.stream + steady(message, false);
  const details = block.lines
    .slice(0, COMPARED_LINES)
    .filter(
      (line) => ['frame', 'value', 'detail'].includes(line.template.kind) || (line !== message && isOwnPlace(line)),
    );
  // A second printing may go into more or less detail, so only the first details are compared.
  return message.stream + [name, message, ...details.slice(0, 3)].map((line) => steady(line, line === name)).join('\n');
}

/** The words that tell one test's name from another's. */
export function wordsOfName(line: LogLine): string[] {
  return [
    ...new Set(
      steady(line, true)
        .replace(FRAMING, ' ')
        .match(/(?!×)[A-Za-z\d\xc0-\u1fff\u3040-\ud7ff][\w\xc0-\u1fff\u3040-\ud7ff]*/g),
    ),
  ];
}

class NameIndex {
  readonly #byWord = new Map<string, { readonly words: readonly string[]; readonly report: Report }[]>();

  add(words: readonly string[], report: Report): void {
    for (const word of words) {
      const named = this.#byWord.get(word);
      if (named) named.push({ words, report });
      else this.#byWord.set(word, [{ words, report }]);
    }
  }

  /** The report whose name holds all these words, or else the longest name that they hold. */
  find(words: readonly string[], taken?: ReadonlySet<Report>): Report | undefined {
    const lists = words.map((word) => this.#byWord.get(word)).filter((list) => list !== undefined);
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, 2);
    let best: Report | undefined;
    let mostShared = 0;
    for (const named of rarest.flatMap((list) => list.slice(0, MAX_CANDIDATES))) {
      const shared = named.words.filter((word) => words.includes(word)).length;
      if (taken?.has(named.report) || shared <= mostShared || shared < Math.min(words.length, named.words.length))
        continue;
      best = named.report;
      mostShared = shared;
    }
    return best;
  }
}
