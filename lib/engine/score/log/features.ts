// What the model knows of a line. Every feature is a whole number, so that scores are the same on every machine.
// After a change here, or to what these are made from, run `npm run fit`.
import { memoized } from '../../../base/memo.ts';
import { STANDINGS } from '../../read/log/failures.ts';
import type { Log } from '../../read/log/index.ts';
import { isBlank, type LogLine } from '../../read/log/line.ts';
import { wholeOf } from '../../read/log/parts.ts';
import type { Report } from '../../read/log/reports.ts';
import { isInFailedStep, isStrong } from '../../read/log/run.ts';
import { createRarity } from '../../signals/templates.ts';
import { KINDS } from '../../signals/traits.ts';
import { LIBRARY_CODE, PLACE } from '../../signals/vocabulary.ts';

/** For each feature's name, its value on each line of the shortlist. */
export type Features = Readonly<Record<string, Int32Array>>;

const SHORTLIST_LINES = 500;
/** Stands for a distance to something that is not there. */
const FAR = 9999;
const MEASURED_CHARS = 200;

/** The lines that are worth scoring: those near a graded line of a rare pattern, near the verdict, or near the end. */
export function shortlistOf({ lines, run }: Log): LogLine[] {
  const content = lines.filter((line) => !isBlank(line) && line.template.role !== 'noise');
  if (content.length <= SHORTLIST_LINES) return content;
  const earlier = ordinals(content, ({ template }) => template.group);
  const ranks = new Float64Array(content.length);
  content.forEach((line, at) => {
    const { grade, role } = line.template;
    const rank = (grade + 0.02) / (1 + (earlier[at] as number) / 8);
    const isEnd = role === 'verdict' || at === content.length - 1;
    ranks[at] = isEnd ? rank + 2 : isInFailedStep(line, run) ? rank : rank / 4;
  });
  for (let at = 1; at < ranks.length; at += 1)
    ranks[at] = Math.max(ranks[at] as number, 0.95 * (ranks[at - 1] as number));
  for (let at = ranks.length - 1; at > 0; at -= 1)
    ranks[at - 1] = Math.max(ranks[at - 1] as number, 0.95 * (ranks[at] as number));
  // A sample bounds the rank that is needed, and spares most lines the sort.
  const step = Math.ceil(ranks.length / (8 * SHORTLIST_LINES));
  const bound = ranks
    .filter((_, at) => at % step === 0)
    .sort()
    .at(-SHORTLIST_LINES) as number;
  const least = ranks
    .filter((rank) => rank >= bound)
    .sort()
    .at(-SHORTLIST_LINES) as number;
  return content.filter((_, at) => (ranks[at] as number) >= least).slice(-2 * SHORTLIST_LINES);
}

export function featuresOf(lines: readonly LogLine[], log: Log): Features {
  return {
    ...ownFeatures(lines),
    ...positionFeatures(lines, log),
    ...repeatFeatures(lines, log),
    ...neighbourFeatures(lines),
    ...reportFeatures(lines, log),
  };
}

function ownFeatures(lines: readonly LogLine[]): Features {
  const shares = lines.map(({ body }) => characterShares(body));
  return {
    kind: column(lines, kindOf),
    grade: column(lines, gradeOf),
    length: column(lines, ({ body }) => body.length),
    indent: column(lines, ({ template }) => template.indent),
    words: column(lines, ({ template }) => template.words.length),
    letters: column(shares, ({ letters }) => letters),
    capitals: column(shares, ({ capitals }) => capitals),
    digits: column(shares, ({ digits }) => digits),
    place: column(lines, ({ text }) => (PLACE.test(text) ? (LIBRARY_CODE.test(text) ? -1 : 1) : 0)),
  };
}

function positionFeatures(lines: readonly LogLine[], { totalLines, run }: Log): Features {
  const last = run.verdict?.number ?? totalLines;
  const first = run.failedSteps[0]?.end.number ?? totalLines;
  const strong = runningTotals(column(lines, (line) => Number(isStrong(line) && isInFailedStep(line, run))));
  return {
    lines: column(lines, () => totalLines),
    failedSteps: column(lines, () => run.failedSteps.length),
    inFailedStep: column(lines, (line) => Number(isInFailedStep(line, run))),
    toEnd: column(lines, ({ number }) => totalLines - number),
    permille: column(lines, ({ number }) => (1000 * number) / last),
    toVerdict: column(lines, ({ number }) => last - number),
    toFirstVerdict: column(lines, ({ number }) => first - number),
    strongBefore: column(lines, (_, at) => strong[at] as number),
    strongAfter: column(lines, (_, at) => (strong[lines.length] as number) - (strong[at + 1] as number)),
    ...distances('Strong', lines, isStrong),
    ...distances('Verdict', lines, ({ template }) => template.role === 'verdict'),
    ...distances(
      'Step',
      lines,
      ({ template, text }) => template.role === 'step' || template.role === 'command' || /^[+$>] [a-z.]/.test(text),
    ),
    ...distances('Totals', lines, ({ template }) => template.kind === 'totals'),
    ...distances('Pass', lines, ({ template }) => template.kind === 'pass'),
    ...distances('Frame', lines, ({ template }) => template.kind === 'frame'),
    ...distances('Title', lines, ({ template }) => template.kind === 'title' || template.kind === 'caption'),
    ...distances('Value', lines, ({ template }) => template.kind === 'value' || template.kind === 'source'),
    ...distances('Blank', lines, ({ above, below }) => !above || !below || isBlank(above) || isBlank(below)),
  };
}

function repeatFeatures(lines: readonly LogLine[], { templates, totalLines }: Log): Features {
  const rarityOf = createRarity(templates.all(), totalLines);
  return {
    groupCount: column(lines, ({ template }) => template.group.count),
    fixedWords: column(lines, ({ template }) => template.group.fixedWords),
    nthOfLead: ordinals(lines, ({ template }) => template.group.lead),
    nthOfText: ordinals(lines, ({ text }) => text),
    laterOfGroup: ordinals(lines.toReversed(), ({ template }) => template.group).reverse(),
    rarity: column(lines, ({ template }) => 50 * rarityOf(template) + 0.25),
  };
}

function neighbourFeatures(lines: readonly LogLine[]): Features {
  const grades = column(lines, gradeOf);
  const routine = column(lines, ({ template }) => (template.group.count > 8 ? 100 : 0));
  const near = (line: LogLine | undefined, feature: (line: LogLine) => number): number => (line ? feature(line) : -1);
  return {
    kindAbove: column(lines, (_, at) => near(lines[at - 1], kindOf)),
    kindOfParent: column(lines, ({ parent }) => near(parent, kindOf)),
    lengthAbove: column(lines, ({ above }) => near(above, ({ body }) => body.length)),
    lengthBelow: column(lines, ({ below }) => near(below, ({ body }) => body.length)),
    indentAbove: column(lines, ({ template }, at) => (lines[at - 1]?.template.indent ?? 0) - template.indent),
    indentBelow: column(lines, ({ template }, at) => (lines[at + 1]?.template.indent ?? 0) - template.indent),
    gradesNear: windowMeans(grades, 3),
    gradesAround: windowMeans(grades, 12),
    routineNear: windowMeans(routine, 5),
  };
}

function reportFeatures(lines: readonly LogLine[], { owners, standings, failures }: Log): Features {
  const ranks = new Map(failures.map(({ report }, at) => [report, at]));
  const repeats = new Map(failures.map(({ report, repeats }) => [report, repeats.length]));
  const ofReport = (feature: (report: Report, line: LogLine) => number): Int32Array =>
    column(lines, (line) => {
      const report = owners[line.index];
      return report ? feature(report, line) : -FAR;
    });
  const wholeOnce = memoized((report: Report) => new Set(wholeOf(report)));
  const isOfFailure = ({ index }: LogLine): boolean => ranks.has(owners[index] as Report);
  return {
    failures: column(lines, () => failures.length),
    standing: ofReport((report) => STANDINGS.indexOf(standings.get(report) ?? 'warning')),
    reportGrade: ofReport(({ grade }) => Math.round(100 * grade)),
    isNamed: ofReport(({ isNamed, isMention }) => Number(isNamed) + Number(isMention)),
    part: ofReport(({ message, name }, line) => (line === message ? 2 : Number(line === name))),
    fromMessage: ofReport(({ message }, { number }) => number - message.number),
    reportLines: ofReport(({ block }) => block.lines.length),
    messageCount: ofReport(({ message }) => message.template.group.count),
    nthFailure: ofReport((report) => ranks.get(report) ?? -1),
    laterFailures: ofReport((report) => failures.length - (ranks.get(report) ?? failures.length)),
    repeats: ofReport((report) => repeats.get(report) ?? -1),
    isOfWhole: ofReport((report, line) => Number(wholeOnce(report).has(line))),
    nthOfKind: ordinals(
      lines,
      ({ index, template }) => 32 * (owners[index]?.message.index ?? -1) + KINDS.indexOf(template.kind),
    ),
    ...distances('Failure', lines, isOfFailure),
    ...distances('Named', lines, (line) => isOfFailure(line) && owners[line.index]?.isNamed === true),
  };
}

/** The features that come from the lines' word scores, which the model gives. */
export function wordFeatures(scores: Int32Array): Features {
  const best = scores.reduce((most, score) => Math.max(most, score), -FAR);
  const lines = [...scores];
  return {
    wordScore: scores,
    wordsUnderBest: scores.map((score) => best - score),
    wordsAbove: column(lines, (_, at) => scores[at - 1] ?? -FAR),
    wordsBelow: column(lines, (_, at) => scores[at + 1] ?? -FAR),
    wordsNear: windowMeans(scores, 2),
    wordsAround: windowMeans(scores, 6),
    wordsFarAround: windowMeans(scores, 20),
  };
}

/** A line's words and pairs of words in lower case, and the shape of its start. */
export function termsOf(body: string): string[] {
  const start = body.slice(0, MEASURED_CHARS).trimStart();
  const words =
    start
      .toLowerCase()
      .match(/[a-z]{2,20}/g)
      ?.slice(0, 20) ?? [];
  const shape = start
    .slice(0, 24)
    .replace(/[A-Za-z]+/g, 'a')
    .replace(/\d+/g, '0')
    .replace(/\s+/g, '_');
  const terms = [...words, `^${words[0] ?? ''}`, `~${shape.slice(0, 2)}`, `~${shape.slice(0, 4)}`];
  for (let at = 1; at < words.length; at += 1) terms.push(`${words[at - 1]}_${words[at]}`);
  return terms;
}

const kindOf = ({ template }: LogLine): number => KINDS.indexOf(template.kind);
const gradeOf = ({ template }: LogLine): number => Math.round(100 * template.grade);

/** Fractions are dropped. */
function column<Item>(items: readonly Item[], feature: (item: Item, at: number) => number): Int32Array {
  const values = new Int32Array(items.length);
  for (let at = 0; at < items.length; at += 1) values[at] = feature(items[at] as Item, at);
  return values;
}

/** How many earlier lines have the same key. */
function ordinals(lines: readonly LogLine[], keyOf: (line: LogLine) => unknown): Int32Array {
  const counts = new Map<unknown, number>();
  return column(lines, (line) => {
    const key = keyOf(line);
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  });
}

/** How many lines of the input lie between each line and the nearest other one that passes the test, both ways. */
function distances(name: string, lines: readonly LogLine[], test: (line: LogLine) => boolean): Features {
  const since = new Int32Array(lines.length).fill(FAR);
  const until = new Int32Array(lines.length).fill(FAR);
  for (let at = 0, found = -1; at < lines.length; at += 1) {
    const line = lines[at] as LogLine;
    if (found >= 0) since[at] = line.number - (lines[found] as LogLine).number;
    if (!test(line)) continue;
    for (let above = Math.max(found, 0); above < at; above += 1)
      until[above] = line.number - (lines[above] as LogLine).number;
    found = at;
  }
  return { [`since${name}`]: since, [`until${name}`]: until };
}

/** At each place, the sum of the values before it. */
function runningTotals(values: Int32Array): Int32Array {
  const totals = new Int32Array(values.length + 1);
  for (let at = 0; at < values.length; at += 1) totals[at + 1] = (totals[at] as number) + (values[at] as number);
  return totals;
}

function windowMeans(values: Int32Array, reach: number): Int32Array {
  const totals = runningTotals(values);
  return values.map((_, at) => {
    const from = Math.max(0, at - reach);
    const to = Math.min(values.length, at + reach + 1);
    return ((totals[to] as number) - (totals[from] as number)) / (to - from);
  });
}

/** In percent. */
function characterShares(text: string): { letters: number; capitals: number; digits: number } {
  const length = Math.min(text.length, MEASURED_CHARS / 2);
  const shares = { letters: 0, capitals: 0, digits: 0 };
  for (let at = 0; at < length; at += 1) {
    const code = text.charCodeAt(at);
    if (code >= 97 && code <= 122) shares.letters += 100 / length;
    else if (code >= 65 && code <= 90) shares.capitals += 100 / length;
    else if (code >= 48 && code <= 57) shares.digits += 100 / length;
  }
  return shares;
}
