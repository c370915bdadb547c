// How wide the lines of a log and of a listing are printed, and around what they are folded.
import { firstOfEach, groupBy, sumOf } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import type { Span } from '../../base/text.ts';
import { purposeOf } from '../classify/command/purpose.ts';
import { USUAL } from '../contract.ts';
import { isPart, type Line } from '../input/lines.ts';
import { columnsBefore } from '../input/stamps.ts';
import type { Focus } from '../page.ts';
import type { Entry } from '../read/listing/entry.ts';
import { placeCharsOf } from '../read/listing/files.ts';
import type { Listing } from '../read/listing/index.ts';
import type { Log } from '../read/log/index.ts';
import type { LogLine } from '../read/log/line.ts';
import { isValue, partnerOf, wordingOf } from '../read/log/parts.ts';
import { alarmIn } from '../signals/grade.ts';
import { anyOf } from '../signals/patterns.ts';
import { LEADING_PLACE, PLACE, RULE_CODE } from '../signals/vocabulary.ts';
import { repeatsOf } from './counts.ts';
import { differenceFrom, differenceWithin } from './difference.ts';
import { GapContents } from './gaps.ts';
import type { Style } from './lines.ts';
import { countMarker } from './markers.ts';
import { failuresIn, fold, partsOf } from './windows.ts';

const REASON = anyOf([
  /\b[Cc]aused by\b/, // Max retries exceeded (Caused by NewConnectionError)
  /\bE(?:CONN|NO|ADDR|ACCES|PERM|PIPE|TIMEDOUT)[A-Z]*\b/, // connect ECONNREFUSED
  /\b(?:err|msg|message|reason|stderr)["']?[:=] ?["'][^"']/, // FAILED! => {"changed": false, "msg": "No space"}
]);

/** A huge line may stand for many, and so may one with carriage returns. */
const failuresOf = memoized(({ whole, text }: Line): number[] =>
  whole.length > text.length || text.includes('\r') ? failuresIn(whole, '\r') : [],
);

/** Folds a line around what the caller asked for, its failures, or else the place that `guess` gives. */
function foldLine<L extends Line>(
  line: L,
  width: number,
  focus: Focus<L>,
  guess: (line: L) => number | number[],
  head?: number,
): string {
  if (line.whole.length <= width) return line.whole;
  const asked = focus.placesIn(line.whole, line);
  const told = asked.length > 0 ? [] : spansOfOutcome(line, focus, width);
  if (told.length > 0) return partsOf(line.whole, told).join('');
  const known = asked.length > 0 ? asked : failuresOf(line);
  return fold(line.whole, known.length > 0 ? known : [guess(line)].flat(), Math.floor(width), { head, lineEnd: '\r' });
}

/** The widest that a line's text can be and still be shown, with a gap on each side. */
const roomFor = <L extends Line>({ stamp }: L, { room }: Focus<L>): number => room - stamp.length - 2 * MARKER_CHARS;

/** A link or a reason that is cut is of no use, so the outcome may take this many times a line's width. */
const OUTCOME_WIDTHS = 8;

/** The best pieces of the outcome in a line that the page has room for, and as much of its start as the width then allows. */
function spansOfOutcome<L extends Line>(line: L, focus: Focus<L>, width: number): Span[] {
  const offset = line.end - line.whole.length;
  let left = roomFor(line, focus);
  const spans = focus
    .outcomeIn(line)
    // A long reason in a field starts with what matters. In a line of prose, the fold looks for that.
    .map((piece) =>
      piece.kind === 'failure' && piece.isField
        ? { ...piece, end: Math.min(piece.end, piece.start + piece.text.length) }
        : piece,
    )
    .filter(({ start, end, kind, text }) => end - start <= (kind === 'failure' ? text.length : OUTCOME_WIDTHS * width))
    .flatMap((piece) => {
      const span = { start: Math.max(0, piece.start - offset), end: piece.end - offset };
      const cost = Math.min(span.end, line.whole.length) - span.start + MARKER_CHARS;
      if (cost > left) return [];
      left -= cost;
      return span;
    });
  const head = width - sumOf(spans, ({ start, end }) => end - start + MARKER_CHARS);
  const start = { start: 0, end: head > FULL_LINE_CHARS ? Math.floor(head) : 0 };
  return spans.length > 0 ? [start, ...spans.sort((a, b) => a.start - b.start)] : [];
}

/** A label at the start is shown anyway, so a cause or a message further on matters more. */
function reasonIn({ text, whole }: Line): number {
  const reason = text.search(REASON);
  return reason >= 0 ? reason : alarmIn(whole);
}

/** An answer's lines are folded later than others. */
const ANSWER_SHARE = 1 / 3;

// Logs

/** Few lines are longer, so a fold leaves this much wherever the budget allows. */
const FULL_LINE_CHARS = 260;
const MARKER_CHARS = 16;
/** A budget holds at least the first number of folded lines, and where they are over full width, the second. */
const LINES_A_BUDGET = { messages: [3, 6], others: [4, 8] } as const;
/** What each of several failures in one line can use, and the share of a budget that all such lines may take. */
const CROWDED = { charsEach: 400, share: 0.7 };
/** Each wording of one error is printed in full once, unless there are more than `most`. */
const WORDINGS = { most: 8, ofMany: 3 };
/** Of a further place with no rule's code, so much of the message tells which error it is. */
const BRIEF_CHARS = 30;
const BRIEF_WORDS = 12;
/** Two windows need so much, one on each value of a comparison. */
const COMPARISON_CHARS = 400;

/** The times of a service's log are facts, and a CI runner's are not. */
export function hidesStamps({ start: { stamp, isRunnerLog }, options: { command = '' } }: Log): boolean {
  if (!stamp) return false;
  return isRunnerLog || !stamp.mayBeShown || !(purposeOf(command).kind === 'log' || /\s--timestamps\b/.test(command));
}

const crowdedLinesOf = memoized(({ lines }: Log) =>
  lines.filter((line) => line.whole.length > FULL_LINE_CHARS && failuresOf(line).length > 1),
);

export function styleOfLog(log: Log, budget: number, focus: Focus<LogLine>): Style<LogLine> {
  const { maxLineChars } = log.options;
  const crowded = new Set(crowdedLinesOf(log));
  const widthOf = (line: LogLine): number => {
    const isMessage = line.template.grade > 0;
    const [least, most] = LINES_A_BUDGET[isMessage ? 'messages' : 'others'];
    const within = Math.max(budget / most, Math.min(FULL_LINE_CHARS, budget / least));
    if (maxLineChars !== undefined) return Math.min(maxLineChars, within);
    const ofFailures = crowded.has(line) ? (failuresOf(line).length + 1) * CROWDED.charsEach : 0;
    return Math.max(
      Math.min((isMessage ? 2 : 1) * USUAL.lineChars, within),
      Math.min(ofFailures, (CROWDED.share * budget) / (crowded.size || 1)),
      focus.isAnswer(line) ? ANSWER_SHARE * budget : 0,
      // A line of the outcome that is too long to show whole still gets as much as its piece has.
      Math.min(budget / 2, roomFor(line, focus), focus.outcomeIn(line)[0]?.text.length ?? 0),
      line.whole.length > within && isMessage && differenceWithin(line.whole).length > 0
        ? Math.min(COMPARISON_CHARS, budget / 3)
        : 0,
    );
  };
  const isCrowded = sumOf(log.failures, ({ message }) => message.whole.length + MARKER_CHARS) > CROWDED.share * budget;
  const hides = hidesStamps(log);
  // Lines are compared without their times and job names, so with those they are only similar.
  const showsLeads =
    log.start.stamp !== undefined &&
    (!hides || log.lines.slice(0, 100).some(({ stamp }) => columnsBefore(stamp) !== ''));
  return {
    hidesStamps: hides,
    textOf(line) {
      const first = isCrowded && briefLinesOf(log).get(line);
      return first && !focus.isAnswer(line) && !log.pinned.includes(line)
        ? briefly(line, first)
        : foldLogLine(line, widthOf(line), focus);
    },
    repeatsOf: memoized((line: LogLine) => repeatsOf(line, log, focus.isAnswer(line), showsLeads)),
  };
}

export function foldLogLine(line: LogLine, width: number, focus: Focus<LogLine>): string {
  return foldLine(line, width, focus, ({ text, template, whole }) => {
    const partner = isValue(line) ? partnerOf(line) : undefined;
    const difference = partner
      ? differenceFrom(whole, partner.whole)
      : template.grade > 0
        ? differenceWithin(whole)
        : [];
    if (difference.length > 0) return difference;
    const place = template.kind === 'frame' || template.isPlaced ? text.search(PLACE) : -1;
    if (place >= 0) return text.lastIndexOf('/', place);
    // Build tools say what they were doing, with its coordinates, and only then what went wrong.
    const name = template.grade > 0 && !REASON.test(text) ? text.search(/[\w.:/-]{40}/) : -1;
    const sentence = name < 0 ? -1 : text.slice(name).search(/(?<=: )[A-Za-z]{1,30} [A-Za-z]{1,30} /);
    return Math.max(reasonIn(line), sentence < 0 ? -1 : name + sentence);
  });
}

/** Where the failures do not all fit, the messages that only show another place of a known error, each with its first. */
const briefLinesOf = memoized((log: Log): ReadonlyMap<LogLine, LogLine> => {
  const placed = log.failures.flatMap(({ message, testName }) =>
    message.template.isPlaced && testName.length === 0 ? message : [],
  );
  const further = [...groupBy(placed, ({ template }) => template.group).values()].flatMap((alike) => {
    const wordings = firstOfEach(alike, wordingOf);
    const firsts = new Set(wordings.length <= WORDINGS.most ? wordings : wordings.slice(0, WORDINGS.ofMany));
    return alike.filter((line) => !firsts.has(line)).map((line) => [line, alike[0]] as const);
  });
  return new Map(further);
});

/** A diagnostic's place, its rule or else its first words, and the words in which it differs from the first of its like. */
function briefly({ whole, text, body }: LogLine, first: LogLine): string {
  const end = text.length - body.length + (LEADING_PLACE.exec(body)?.[0].length ?? 0);
  const code = RULE_CODE.exec(body)?.slice(1).join('');
  const known = new Set(first.body.split(' '));
  const isTelling = (word: string, at: number): boolean =>
    (code ? word.includes(code) : at + word.length <= end + BRIEF_CHARS) || !known.has(word);
  const words = [...text.matchAll(/\S+/g)].filter(({ 0: word, index }) => index >= end && isTelling(word, index));
  const spans = words.map(({ 0: word, index: start }) => ({
    start,
    end: start + Math.min(word.length, 2 * BRIEF_CHARS),
  }));
  return partsOf(whole, [{ start: 0, end }, ...spans.slice(0, BRIEF_WORDS)]).join('');
}

// Listings. The agent asked for their lines, so they are folded only as far as the budget demands.

/** Room for the header and a marker beside one long line. */
const FRAME_CHARS = 120;
/** The share of a budget that is expected to go to lines, and not to markers. */
const TEXT_SHARE = 0.85;
/** Of a match's text after its place: where the matches do not all fit, and where not even one for each file does. */
const MATCH_CHARS = { usual: 200, least: 50 };
/** What a file's first match costs besides its text: its place, and the gap after it. */
const FILE_CHARS = 50;

const gapsOf = memoized((listing: Listing) => new GapContents(listing.lines, listing.totalLines, listing.dependencies));

export function styleOfListing(listing: Listing, budget: number, focus: Focus<Entry>): Style<Entry> {
  const { maxLineChars, command = '' } = listing.options;
  const most = Math.max(0.8 * budget - FRAME_CHARS, budget / 3);
  const width = Math.min(maxLineChars ?? widthFor(listing, budget), most);
  const searched = command.match(/\w{4,}/g) ?? [];
  const { flood } = listing;
  const repeats = flood && { of: flood, marker: countMarker(flood.count), needlessAt: flood.count };
  return {
    describeGap: (above, below) => gapsOf(listing).describe(above, below),
    repeatsOf: ({ whole }) => (whole === flood?.text ? repeats : undefined),
    textOf(line) {
      if (maxLineChars !== undefined) return foldEntry(line, width, focus);
      // A part is short already, and a fold in it would stand beside the marker of the next.
      const own = Math.max(width, isPart(line) ? most / 2 : 0, focus.isAnswer(line) ? ANSWER_SHARE * budget : 0);
      const place = placeCharsOf(line);
      if (place === 0) return foldEntry(line, Math.max(own, Math.min(USUAL.lineChars, most)), focus);
      if (line.whole.length <= place + own + 2 * FOLD_CHARS) return line.whole;
      const found = (): number => searched.map((word) => line.whole.indexOf(word, place)).find((at) => at >= 0) ?? 0;
      return foldLine(line, place + own + FOLD_CHARS, focus, found, place);
    },
  };
}

export const foldEntry = (line: Entry, width: number, focus: Focus<Entry>): string =>
  foldLine(line, width, focus, reasonIn);

/** For the markers of a folded match. A fold that hides less costs the reader more than it saves. */
const FOLD_CHARS = 24;

function widthFor({ shape, lines }: Listing, budget: number): number {
  if (shape?.kind !== 'hits') {
    const least = Math.max(USUAL.lineChars, shape?.kind === 'document' || shape?.kind === 'table' ? budget / 8 : 0);
    return Math.max(
      least,
      widestWithin(lines, ({ whole }) => whole.length, TEXT_SHARE * budget),
    );
  }
  const textChars = (entry: Entry): number => entry.whole.length - placeCharsOf(entry);
  const firsts = lines.filter(({ role }) => role === 'match').filter(({ path }, at, all) => path !== all[at - 1]?.path);
  const room = TEXT_SHARE * budget - firsts.length * FILE_CHARS;
  const forEachFile = Math.min(MATCH_CHARS.usual, widestWithin(firsts, textChars, room));
  return Math.max(widestWithin(lines, textChars, room), forEachFile, MATCH_CHARS.least);
}

/** The greatest width at which the lines fit the room, if the longer ones are cut to it. */
function widestWithin(lines: readonly Entry[], charsOf: (line: Entry) => number, room: number): number {
  if (lines.length > room) return 0;
  let left = room;
  for (const [at, length] of Uint32Array.from(lines, charsOf).sort().entries()) {
    const share = left / (lines.length - at);
    if (length > share) return share;
    left -= length + 1;
  }
  return Infinity;
}
