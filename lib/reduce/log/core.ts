import { GRADE } from '../signals/grade.ts';
import { COMPARISON, LIBRARY_CODE, PLACE } from '../signals/vocabulary.ts';
import { follows, type Line } from '../text/line.ts';
import { type Block, isStrong } from './blocks.ts';

/** A block this small is shown whole. */
const SHORT = { lines: 5, chars: 360 };
const MAX_VALUES = 2;
const PLACE_LINES_ABOVE = { usual: 3, ofLibrary: 12 };

export const isOwnPlace = (line: Line): boolean => PLACE.test(line.text) && !LIBRARY_CODE.test(line.text);

/** The line that best says what went wrong: the recognised message, or else the first words under the title. */
export function messageOf(block: Block): Line {
  if (block.message && (isStrong(block.message) || block.message === block.lead)) return block.message;
  if (!block.message && block.lead.template.kind === 'outcome') return block.lead;
  const firstWords = block.lines.find(({ index, template }) => index > block.lead.index && template.kind === 'plain');
  return block.message ?? firstWords ?? block.lead;
}

/** What is shown of a block if anything is, besides its headings: title, message, values, place and deepest cause. */
export function coreOf(block: Block, lines: readonly Line[]): Line[] {
  const content = block.lines.filter(({ template }) => template.kind !== 'blank');
  const chars = content.reduce((sum, line) => sum + line.text.length, 0);
  const hasCode = content.some((line) => line.template.kind === 'source' || LIBRARY_CODE.test(line.text));
  const message = messageOf(block);
  if (content.length <= SHORT.lines && chars <= SHORT.chars && !hasCode) {
    const place = content.some(isOwnPlace) ? undefined : ownPlaceAbove(block, lines, message);
    return place ? [place, ...content] : content;
  }

  const cause = deepestCauseOf(block, message);
  const places = [placeOf(message, block, lines), cause && placeOf(cause, block, lines)];
  const lead =
    isStrong(block.lead) && (block.lead.template.kind !== 'message' || !block.caption) ? block.lead : undefined;
  const core = [
    ...captionLinesOf(block, message),
    lead,
    ...[message, ...exceptionUnder(message, content)].flatMap((line) => withNext(line, content)),
    ...valuesOf(block, message).flatMap((value) => withNext(value, content)),
    cause,
    ...places,
    ...places.map((place) => functionOf(place, block)),
  ];
  return core.filter((line) => line !== undefined);
}

/** Go and Rust name a frame's function on the line above its place. */
function functionOf(place: Line | undefined, { lines }: Block): Line | undefined {
  const above = place?.parent;
  return above && follows(place, above) && above.template.grade === 0 && lines.includes(above) ? above : undefined;
}

/** A message may only quote the test's line, and have the exception right under it. */
function exceptionUnder(message: Line, content: readonly Line[]): Line[] {
  const after = content.filter(({ index }) => index > message.index).slice(0, 3);
  return after.filter((line) => isStrong(line) && line.template.kind === 'message').slice(0, 1);
}

/** A line that ends in a colon says what it has to on the next. */
function withNext(line: Line, content: readonly Line[]): Line[] {
  const next = /[:|]-?\s*$/.test(line.text) ? content.find(({ index }) => index > line.index) : undefined;
  return next && next.template.kind !== 'frame' ? [line, next] : [line];
}

/** A numbered caption may run over several lines: the suite, then the test. */
function captionLinesOf({ caption, lines }: Block, message: Line): Line[] {
  if (caption?.template.kind !== 'caption') return [];
  const before = lines.filter(({ index, template }) => index < message.index && template.kind !== 'blank');
  return before.length <= SHORT.lines ? before : [];
}

function valuesOf(block: Block, message: Line): Line[] {
  // Above a marked explanation, what looks like a value is the test's source.
  const first = message.template.kind === 'detail' ? message.index : 0;
  const values = block.lines.filter((line) => line !== message && line.index > first && isValue(line));
  // "- Expected" and "+ Received" are a diff's legend, and hold no value.
  const withContent = values.filter(
    ({ text }) => !/^\W*(?:expected|received|actual|snapshot)[\s\W\d]*$/i.test(text) || /:\s*\S/.test(text),
  );
  return withContent.slice(0, MAX_VALUES);
}

export function isValue(line: Line): boolean {
  const { kind } = line.template;
  if (kind === 'detail') return / != |^E +(?:[-+?] |(?:Expected|Obtained|Actual)\b)/.test(line.text);
  return kind === 'value' || (kind === 'message' && !isStrong(line) && COMPARISON.test(line.text));
}

/** Most languages print the deepest cause last. Python prints it first, and then the last exception is the one to add. */
function deepestCauseOf(block: Block, message: Line): Line | undefined {
  const at = block.lines.findLastIndex(({ template }) => template.kind === 'cause');
  const cause = block.lines[at];
  if (!cause || cause === message) return undefined;
  if (!/:\s*$/.test(cause.text)) return cause;
  const after = block.lines.slice(at + 1).filter(({ template }) => template.kind !== 'blank');
  return after.find((line) => isStrong(line) && line.template.kind !== 'opener') ?? after[0];
}

/** The project's own file and line nearest to a message that does not name one itself. */
function placeOf(message: Line, block: Block, lines: readonly Line[]): Line | undefined {
  if (isOwnPlace(message)) return undefined;
  const at = block.lines.indexOf(message);
  const [before, after] = [block.lines.slice(0, at), block.lines.slice(at + 1)];
  const isFrame = (line: Line): boolean => line.template.kind === 'frame';
  const isOwnFrame = (line: Line): boolean => isFrame(line) && isOwnPlace(line);
  if (before.some(({ template }) => template.kind === 'opener'))
    return before.findLast(isOwnFrame) ?? before.findLast(isFrame);
  const announcing = message === block.lead && !block.caption ? before.find(isOwnFrame) : undefined;
  const found = announcing ?? after.find(isOwnFrame) ?? after.find(isOwnPlace) ?? before.findLast(isOwnPlace);
  return found ?? ownPlaceAbove(block, lines, message);
}

/** Some tools name the place first and quote its code. One that fails in a library says further up how it got there. */
function ownPlaceAbove({ lead }: Block, lines: readonly Line[], message: Line): Line | undefined {
  if (lead.template.kind === 'title' || lead.template.isLogged) return undefined;
  const reach = PLACE.test(message.text) ? PLACE_LINES_ABOVE.ofLibrary : PLACE_LINES_ABOVE.usual;
  for (let line = lead; lead.index - line.index < reach; ) {
    const above = lines[line.index - 1];
    if (!above || !follows(line, above) || above.template.grade > GRADE.placed || above.template.kind === 'blank')
      break;
    if (isOwnPlace(above)) return above.parent && reach === PLACE_LINES_ABOVE.usual ? undefined : above;
    line = above;
  }
  return undefined;
}
