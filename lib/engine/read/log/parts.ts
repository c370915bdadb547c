// The rules for reading: which lines make a failure whole, which name it, and what no line may be shown without.
import { present, sumOf } from '../../../base/lists.ts';
import { memoized } from '../../../base/memo.ts';
import { inOrder } from '../../input/lines.ts';
import { GRADE } from '../../signals/grade.ts';
import { pathIn } from '../../signals/rows.ts';
import { COMPARISON, LEADING_PLACE, LIBRARY_CODE, PLACE, SECTION_TITLE, UNDERLINE } from '../../signals/vocabulary.ts';
import { type Block, isBoxed } from './blocks.ts';
import { isBlank, type LogLine, linesAbove, linesBelow } from './line.ts';
import { wordsOfName } from './repeats.ts';
import { headsTest, isOwnPlace, isTitled, type Report } from './reports.ts';
import { isStrong } from './run.ts';

/** A block this small is shown as it stands. */
const SHORT = { lines: 5, chars: 360, boxChars: 500 };
const TEST_FILE = /(?:^|[/_.])(?:test|spec)s?[/_.]/;
const MAX_VALUES = 2;
const PLACE_LINES_ABOVE = { usual: 3, ofLibrary: 12 };
/** How near the other value of a comparison is. */
const PARTNER_LINES = { usual: 6, ofBareLabel: 40 };
/** A value's label on a line of its own, over a value that may take many lines. */
const BARE_LABEL = /^\s*(?:expected|received|actual|got|want(?:ed)?):?\s*$/i;
const WANTED = /^\s*\W{0,8}(?:E\s+)?(?:expected|want(?:ed)?|right)\b/i;
const GOTTEN = /^\s*\W{0,8}(?:E\s+)?(?:received|actual|got|left|obtained|found|but (?:was|got|is))\b/i;
const CHANGE = /^(?:E )?\s*([-+])(?![-+]{2} )/;
/** "- Expected" and "+ Received" say how to read a diff, and hold no value. */
const LEGEND = /^(?!\s*\w+\s*$)(?:\W*(?:expected|received|actual|snapshot)\b)+[^:\w]*[\d\s+-]*$/i;
/** Marks under quoted code, with words that say what is wrong there. */
const LABELLED_MARKS = /^[\s|│]*\^+ \S/;

/** What is shown of a failure that is whole: its headings, title, message, values, place and deepest cause. */
export function wholeOf(report: Report): readonly LogLine[] {
  const { block, message, headings } = report;
  const content = block.lines.filter((line) => !isBlank(line));
  if (isShort(content) || isSmallBox(block, content)) {
    const place = content.some(isOwnPlace) ? [] : present(ownPlaceAbove(report));
    return inOrder([...headings, ...place, ...content.flatMap(withCompanions)]);
  }
  const cause = deepestCauseOf(block, message);
  // Where the error is deep in the code under test, the reader also needs the line of the test that led there.
  const inTest =
    block.caption?.template.kind === 'banner' &&
    content.find((line) => line.template.kind === 'frame' && isOwnPlace(line) && TEST_FILE.test(line.body));
  const places = present(placeOf(message, report), cause && placeOf(cause, report), inTest);
  const saysMore = isStrong(block.lead) && (block.lead.template.kind !== 'message' || !block.caption);
  const told = [message, ...exceptionUnder(message, content), ...valuesOf(block, message)];
  return inOrder([
    ...headings,
    ...captionLinesOf(report),
    ...told.flatMap(withCompanions),
    ...present(
      saysMore ? block.lead : undefined,
      cause,
      content.find(({ body }) => LABELLED_MARKS.test(body)),
    ),
    ...places.flatMap((place) => present(place, functionOf(place, block))),
  ]);
}

/** The lines that name a failed test. None if the report is no test's, and so is known only by its message. */
export function testNameOf(report: Report, isShared: (heading: LogLine) => boolean): readonly LogLine[] {
  const { block, name, message, isNamed } = report;
  // With no heading, a line such as "check dates failed" over its details is the name.
  if (!name) return block.lines.length > 1 && /\S failed\.?$/.test(block.lead.text) ? [block.lead] : [];
  if (name.template.kind !== 'title' && SECTION_TITLE.test(name.body) && /[a-z]/i.test(name.body)) return [];
  const isMarked = isTitled(block) || name.isName || headsTest(name);
  if (!isMarked && (!isNamed || isShared(name) || endsInColon(name) || isDiagnostic(report))) return [];
  const caption = captionLinesOf(report);
  if (endsInColon(caption.at(-1) ?? name) && caption.length > 1) return caption;
  // A title such as "1) Failure:" has the name on the next line.
  return wordsOfName(name).length === 0 ? inOrder(present(name, nextContent(name) ?? message)) : [name];
}

/** A linter's or compiler's finding, listed under its file. */
const isDiagnostic = ({ message, name }: Report): boolean =>
  message.template.isPlaced && /^\s*\d+:\d+\s/.test(message.body) && name !== undefined;

/** The least that tells a failure with no test's name: its message, with its headings and its place. */
export function briefOf(report: Report): readonly LogLine[] {
  const { message, headings, isNamed } = report;
  const place = isNamed ? placeOf(message, report) : undefined;
  return inOrder([...headings, ...withCompanions(message), ...present(place)]);
}

/** The line, and those that it cannot be read without. */
export function withCompanions(line: LogLine): LogLine[] {
  const { parent, template, body } = line;
  const lines = template.kind === 'detail' || isValue(line) ? present(line, partnerOf(line)) : [line];
  for (const own of [...lines]) {
    // A line that ends in a colon, or a heading, says what it has to on the next.
    const next = endsInColon(own) || BARE_LABEL.test(own.body) ? nextContent(own) : undefined;
    if (next && next.template.kind !== 'frame' && next.template.kind !== 'pass') lines.push(next);
  }
  if (template.kind === 'source' && UNDERLINE.test(body)) return present(line.above, line);
  const isQuoted = parent?.template.kind === 'frame' || parent?.template.kind === 'value';
  return parent && isQuoted ? [parent, ...lines] : lines;
}

/** A frame means nothing without the lines that introduce its function and its thread. */
export function introductionOf(frame: LogLine, block: Block): LogLine[] {
  const threads = threadsOf(block);
  return present(threads.get(frame), frame.parent && threads.has(frame.parent) ? frame.parent : undefined);
}

/** For each line of a block, the nearest heading of a thread above it. A chain of causes has thousands, and each asks. */
const threadsOf = memoized(({ lines }: Block): ReadonlyMap<LogLine, LogLine | undefined> => {
  const threads = new Map<LogLine, LogLine | undefined>();
  let thread: LogLine | undefined;
  for (const line of lines) {
    threads.set(line, thread);
    if (line.template.kind === 'plain' && endsInColon(line)) thread = line;
  }
  return threads;
});

export function isValue(line: LogLine): boolean {
  const { kind } = line.template;
  if (kind === 'detail') return / != |^E +(?:[-+?] |(?:Expected|Obtained|Actual)\b)/.test(line.body);
  // A value may quote a failure word.
  if (kind === 'message')
    return isStrong(line) ? /^\s*(?:[-+] +|expected: |actual: )['"]/.test(line.body) : COMPARISON.test(line.text);
  return kind === 'value';
}

const endsInColon = ({ body }: LogLine): boolean => /(?::|: [|>]-?)\s*$/.test(body);
const nextContent = (line: LogLine): LogLine | undefined =>
  linesBelow(line, 3).find((next) => !isBlank(next) && !LEGEND.test(next.body));

const isSmallBox = (block: Block, content: readonly LogLine[]): boolean =>
  isBoxed(block, content.at(-1) as LogLine) && sumOf(content, ({ body }) => body.length) <= SHORT.boxChars;

function isShort(content: readonly LogLine[]): boolean {
  if (content.length > SHORT.lines || content.reduce((sum, { body }) => sum + body.length, 0) > SHORT.chars)
    return false;
  return !content.some((line) => line.template.kind === 'source' || LIBRARY_CODE.test(line.text));
}

/** What was wanted goes with what came, and a removed line with the one that was added in its place. */
export function partnerOf(line: LogLine): LogLine | undefined {
  if (LEGEND.test(line.body)) return undefined;
  const sign = CHANGE.exec(line.body)?.[1];
  const isPartner = ({ body }: LogLine): boolean => {
    if (LEGEND.test(body)) return false;
    if (sign) return CHANGE.exec(body)?.[1] === (sign === '-' ? '+' : '-');
    return (WANTED.test(line.body) && GOTTEN.test(body)) || (GOTTEN.test(line.body) && WANTED.test(body));
  };
  const reach = sign ? 2 : BARE_LABEL.test(line.body) ? PARTNER_LINES.ofBareLabel : PARTNER_LINES.usual;
  const [above, below] = [linesAbove(line, reach), linesBelow(line, reach)];
  for (let away = 0; away < reach; away += 1) {
    // Under a bare label, what was wanted comes first.
    const [before, after] =
      reach > PARTNER_LINES.usual && WANTED.test(line.body) ? [undefined, below[away]] : [above[away], below[away]];
    const partner = present(after, before).find(isPartner);
    if (partner) return partner;
  }
  return undefined;
}

/** The first values, and in a long diff the change that is least like the others. */
function valuesOf({ lines }: Block, message: LogLine): LogLine[] {
  // Above a marked explanation, what looks like a value is the test's source.
  const first = message.template.kind === 'detail' ? message.number : 0;
  const values = lines.filter(
    (line) => line !== message && line.number > first && isValue(line) && !LEGEND.test(line.body),
  );
  const usual = values[0]?.template.group;
  const odd =
    (usual?.count ?? 0) > MAX_VALUES * 2
      ? values.find(({ template }) => template.group.count <= MAX_VALUES)
      : undefined;
  return [...values.slice(0, MAX_VALUES), ...present(odd)];
}

/** Go and Rust name a frame's function on the line above its place. */
function functionOf({ parent, above }: LogLine, { lines }: Block): LogLine | undefined {
  return parent && parent === above && parent.template.grade === 0 && lines.includes(parent) ? parent : undefined;
}

/** A message may only quote the test's line, and have the exception right under it. */
function exceptionUnder(message: LogLine, content: readonly LogLine[]): LogLine[] {
  const after = content.filter(({ number }) => number > message.number).slice(0, 3);
  return after.filter((line) => isStrong(line) && line.template.kind === 'message').slice(0, 1);
}

/** A numbered caption may run over several lines: the suite, then the test. */
function captionLinesOf({ block: { caption, lines }, message }: Report): LogLine[] {
  if (caption?.template.kind !== 'caption') return [];
  const before = lines.filter((line) => line.number < message.number && !isBlank(line));
  return before.length <= SHORT.lines ? before : [];
}

/** Most languages print the deepest cause last. Python prints it first, and then the last exception is the one to add. */
function deepestCauseOf({ lines }: Block, message: LogLine): LogLine | undefined {
  const at = lines.findLastIndex(({ template }) => template.kind === 'cause');
  const cause = lines[at];
  if (!cause || cause === message) return undefined;
  if (!endsInColon(cause)) return cause;
  const after = lines.slice(at + 1).filter((line) => !isBlank(line));
  return after.find((line) => isStrong(line) && line.template.kind !== 'opener') ?? after[0];
}

/** The project's own file and line nearest to a message that does not name one itself. */
function placeOf(message: LogLine, report: Report): LogLine | undefined {
  if (isOwnPlace(message)) return undefined;
  const { lines, lead, caption } = report.block;
  const at = lines.indexOf(message);
  const [before, after] = [lines.slice(0, at), lines.slice(at + 1)];
  const isFrame = (line: LogLine): boolean => line.template.kind === 'frame';
  const isOwnFrame = (line: LogLine): boolean => isFrame(line) && isOwnPlace(line);
  if (before.some(({ template }) => template.kind === 'opener')) {
    return before.findLast(isOwnFrame) ?? before.findLast(isFrame);
  }
  const announcing = message === lead && !caption ? before.find(isOwnFrame) : undefined;
  return (
    announcing ??
    after.find(isOwnFrame) ??
    after.find(isOwnPlace) ??
    before.findLast(isOwnPlace) ??
    ownPlaceAbove(report)
  );
}

/** Some tools name the place first and quote its code. One that fails in a library says further up how it got there. */
function ownPlaceAbove({ block, message }: Report): LogLine | undefined {
  if (isTitled(block) || block.lead.template.isLogged) return undefined;
  const reach = PLACE.test(message.text) ? PLACE_LINES_ABOVE.ofLibrary : PLACE_LINES_ABOVE.usual;
  for (const above of linesAbove(block.lead, reach)) {
    if (above.template.grade > GRADE.placed || isBlank(above)) break;
    if (isOwnPlace(above)) return above.parent && reach === PLACE_LINES_ABOVE.usual ? undefined : above;
  }
  return undefined;
}

/** The same for failures that say the same, but for numbers, paths and identifiers. */
export function causeOf({ block, message }: Report): string {
  const detail = block.lines.find(({ template, body }) => template.kind === 'source' && LABELLED_MARKS.test(body));
  const said = endsInColon(message) || message.template.group.fixedWords < 3 ? nextContent(message) : undefined;
  return [message.template.group.id, said?.template.group.id, detail?.template.words].join(' ');
}

/** What a message says, but for its place and its numbers. Unlike its cause, this tells one type or name from another. */
export const wordingOf = ({ body }: LogLine): string =>
  body
    .slice(0, 400)
    .replace(LEADING_PLACE, '')
    .replace(/(?<![A-Z]|\d)\d+|0x[\da-f]+/g, '')
    .trim();

/** The file that a line names or, where a linter lists its findings by file, that it stands under. */
export function fileOf(line: LogLine): string {
  const { body, parent } = placedLineOf(line) ?? line;
  const place = LEADING_PLACE.exec(body)?.[0]
    .replace(/[:(]?\d{1,9}(?:[:,]\d{1,9})?\)?:?\s$/, '')
    .trim();
  return (
    place || (place === '' ? parent?.body : (/(?<![\w./\\-])[\w./\\-]+(?=:\d)/.exec(body)?.[0] ?? pathIn(body))) || ''
  );
}

/** The line that gives a diagnostic's place: its message, or one right under that. */
export function placedLineOf(message: LogLine): LogLine | undefined {
  const next = message.below;
  return message.template.isPlaced
    ? message
    : next?.template.kind === 'frame' && /^\s*(?:-->|[┌╭]─)/.test(next.body)
      ? next
      : undefined;
}

export function sayingOf(report: Report, isTest: boolean): string {
  if (!isTest) return `${causeOf(report)} ${wordingOf(report.message)}`;
  const { block, message } = report;
  const said = [message, ...valuesOf(block, message), ...(endsInColon(message) ? present(nextContent(message)) : [])];
  return said
    .map(({ body }) =>
      body
        .replace(LEADING_PLACE, '')
        .replace(/0x[\da-f]+/g, '')
        .trim(),
    )
    .join('\n');
}
