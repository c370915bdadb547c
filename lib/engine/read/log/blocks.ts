import { groupBy } from '../../../base/lists.ts';
import { GRADE, hasFailureLabel } from '../../signals/grade.ts';
import { ANNOUNCEMENT, BARE_PLACE, PLACE, SECTION_TITLE } from '../../signals/vocabulary.ts';
import { isAlarm } from './context.ts';
import { type LogLine, linesAbove, linesBelow } from './line.ts';
import { opensDiff } from './lines.ts';
import { isStrong, type Run } from './run.ts';

/** One failure or warning as it was printed: the lines that belong together. */
export interface Block {
  /** The graded line that opened it. */
  readonly lead: LogLine;
  /** The line that says what went wrong, if one was recognised. */
  readonly message: LogLine | undefined;
  /** The caption or banner that it stands under. */
  readonly caption: LogLine | undefined;
  /** Unmarked lines just above it that name it. They are the first of its own. */
  readonly leadIn: readonly LogLine[];
  /** Its own lines, in order. No other block has them. */
  readonly lines: readonly LogLine[];
  readonly grade: number;
}

type OpenBlock = { -readonly [Key in keyof Block]: Block[Key] } & { lines: LogLine[] };

/** Unindented lines of no known kind that may follow a failure and still belong to it. */
const MAX_LOOSE_LINES = 2;
const MAX_BLANK_LINES = 2;
const RECORD_STAMP_CHARS = 24;
const MAX_QUOTED_LINES = 8;
const MAX_LISTED = 20;
const MAX_FIELDS = 6;
const MAX_LEAD_IN = 3;
/** Failures that start this near each other are records of one list. */
const RECORD_LINES = 8;

const opensBlock = (line: LogLine): boolean =>
  line.template.grade > 0 &&
  line.template.kind !== 'totals' &&
  line.body.length > 1 &&
  !line.isScript &&
  !line.isName &&
  !isQuotedByFrame(line);
const isQuotedByFrame = ({ parent }: LogLine): boolean =>
  parent?.template.kind === 'frame' && /^\s*File "/.test(parent.text);

function isUnder({ parent }: LogLine, heading: LogLine): boolean {
  return parent !== undefined && (parent === heading || isUnder(parent, heading));
}

/** A diagnostic that names its own place needs no title, and is no part of another's explanation. */
const standsAlone = (line: LogLine): boolean =>
  line.template.kind === 'title' || line.template.role === 'verdict' || (isStrong(line) && line.template.isPlaced);

/** Divides lines into blocks, in order. Interleaved streams are read one at a time. */
export function findBlocks(lines: readonly LogLine[], run: Run, isWanted: (lead: LogLine) => boolean): Block[] {
  const streams = lines.some(({ stream }) => stream !== '')
    ? [...groupBy(lines, ({ stream }) => stream).values()]
    : [lines];
  const blocks = streams.flatMap((stream) => adoptLeadIns(blocksOfStream(stream, run, isWanted), run));
  return blocks.sort((a, b) => a.lead.number - b.lead.number);
}

function blocksOfStream(lines: readonly LogLine[], run: Run, isWanted: (lead: LogLine) => boolean): OpenBlock[] {
  const blocks: OpenBlock[] = [];
  const byCaption = new Map<LogLine, OpenBlock>();
  let open: OpenBlock | undefined;
  let blanks = 0;
  let loose = 0;
  /** The place of the first line that no block has yet. */
  let free = 0;
  let preamble: { readonly from: number; readonly lead: LogLine } | undefined;

  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at] as LogLine;
    if (line.template.kind === 'blank' && line.above) {
      // The closing brackets of a printed value are no gap.
      if (!/^[\s+-]+[{}[\]()"]/.test(line.text)) blanks += 1;
      continue;
    }
    if (open && blanks > MAX_BLANK_LINES && !isUnder(line, open.lead)) open = undefined;
    const announced =
      line.template.kind === 'frame' && line.template.indent === 0 ? messageAnnouncedBy(line) : undefined;
    if (announced) preamble = { from: at, lead: announced };
    const fit = open && line.above && !announced ? fitOf(open, line, blanks > 0) : 'no';
    blanks = 0;
    if (fit === 'no' || (fit === 'loose' && (run.isRoutine(line) || ++loose > MAX_LOOSE_LINES))) open = undefined;

    if (!open && opensBlock(line) && isWanted(line)) {
      const caption = captionOf(line, byCaption);
      const owner = caption && byCaption.get(caption);
      loose = 0;
      if (owner && owner === blocks.at(-1) && resumes(owner, line)) open = owner;
      else {
        open = { lead: line, message: undefined, caption, leadIn: [], lines: [], grade: 0 };
        blocks.push(open);
        const ownsCaption =
          caption && !owner && caption.number >= (lines[free] as LogLine).number && !standsAlone(line);
        if (ownsCaption) byCaption.set(caption, open);
        const captionAt = ownsCaption ? lines.lastIndexOf(caption, at) : -1;
        free = captionAt >= 0 ? captionAt : preamble?.lead === line ? preamble.from : at;
      }
    }
    if (open) for (; free <= at; free += 1) absorb(open, lines[free] as LogLine);
  }
  return blocks;
}

/** Some tools print the place, then its code, and the message last. Given such a place, this is the message. */
function messageAnnouncedBy(place: LogLine): LogLine | undefined {
  if (!BARE_PLACE.test(place.text)) return undefined;
  const after = linesBelow(place, MAX_QUOTED_LINES);
  const at = after.findIndex(opensBlock);
  const lead = after[at];
  if (lead?.template.kind !== 'message' || lead.template.isPlaced) return undefined;
  return after.slice(0, at).some(({ template }) => template.kind === 'source') ? lead : undefined;
}

function absorb(block: OpenBlock, line: LogLine): void {
  block.lines.push(line);
  if (!opensBlock(line)) return;
  const { kind, grade } = line.template;
  const tells = kind !== 'title' && kind !== 'opener' && kind !== 'outcome';
  if (tells && (!block.message || clarityOf(line) > clarityOf(block.message))) block.message = line;
  block.grade = Math.max(block.grade, grade);
}

const clarityOf = (line: LogLine): number => (line.template.kind === 'detail' ? 2 : Number(isStrong(line)));

/** The nearest numbered or bulleted heading, by indentation or by paragraph, else the banner that governs the line. */
function captionOf(line: LogLine, byCaption: ReadonlyMap<LogLine, Block>): LogLine | undefined {
  for (let parent = line.parent; parent; parent = parent.parent) if (parent.template.kind === 'caption') return parent;
  if (standsAlone(line)) return undefined;
  const opening = linesAbove(line, MAX_LEAD_IN).find((above) => !isUnmarked(above));
  if (opening?.template.kind === 'caption' && opening.template.indent === line.template.indent) return opening;
  // A banner within a failure's report, such as one over its captured output, heads no failure of its own.
  for (let banner = line.banner; banner; banner = banner.banner) if (byCaption.has(banner)) return banner;
  return line.template.isLogged || line.template.grade < GRADE.trouble ? undefined : line.banner;
}

/** Whether a graded line further down under a block's caption still explains that block. */
function resumes(block: Block, line: LogLine): boolean {
  if (line.template.kind === 'detail' || !block.message || !isStrong(line)) return true;
  return !standsAlone(line) && line.template.group.lead !== block.message.template.group.lead;
}

function fitOf(block: Block, line: LogLine, afterBlank: boolean): 'yes' | 'loose' | 'no' {
  const { kind, indent, role } = line.template;
  if (role || line.isScript || line.isName || ANNOUNCEMENT.test(line.body)) return 'no';
  if ((kind === 'value' || kind === 'banner') && isUnder(line, block.lead)) return 'yes';
  if (opensDiff(line, line.below) || (line.above && opensDiff(line.above, line))) return 'yes';
  if (kind === 'pass' || kind === 'totals' || kind === 'title' || kind === 'banner' || kind === 'caption') return 'no';
  const isIndented = indent > (block.caption?.template.kind === 'caption' ? block.caption : block.lead).template.indent;
  if (isBoxed(block, line)) return 'yes';
  if (block.lead.template.kind === 'title' && !isIndented && SECTION_TITLE.test(line.body)) return 'no';
  if (opensBlock(line)) return explains(block, line, isIndented, afterBlank) ? 'yes' : 'no';
  if (kind === 'entry') return isIndented ? 'yes' : isSameRecord(block.lead, line) ? 'loose' : 'no';
  if (kind !== 'plain' || isIndented || (!afterBlank && isField(block, line))) return 'yes';
  if (block.lead.parent && (indent <= block.lead.parent.template.indent || block.lead.template.kind === 'title'))
    return 'no';
  if (announcesList(block, afterBlank)) return 'yes';

  const next = line.below;
  if (next) {
    // It introduces more frames or code, or else heads something new.
    if (next.template.kind === 'frame' || next.template.kind === 'source') return 'yes';
    if ((line.text.endsWith(':') || next.text.endsWith(':')) && next.below?.template.kind === 'frame') return 'yes';
    if (next.template.indent > indent && opensBlock(next) && (block.message || !line.text.endsWith(':'))) return 'no';
  }
  return afterBlank && block.message && !block.caption?.isName ? 'no' : 'loose';
}

/** All that stands in one box is one report: behind the same bar, or under a banner that says that something failed. */
export function isBoxed({ message: lead, caption, lines }: Block, line: LogLine): boolean {
  if (!lead) return false;
  if (caption && line.banner === caption && caption.template.fill === '═') return isAlarm(caption);
  const since = linesAbove(line, line.index - (lines.at(-1) ?? lead).index);
  return (
    /^[│┃║]/.test(lead.text) &&
    isStrong(lead) &&
    [line, ...since].every(({ text }) => text[0] === lead.text[0]) &&
    !(isStrong(line) && line.template.group.lead === lead.template.group.lead)
  );
}

/** A build tool puts its level before every line of one report. A line with a label of its own is another report. */
function continuesRecord(lead: LogLine, line: LogLine): boolean {
  const level = /^\[(?:ERROR|error)\] /.exec(lead.body)?.[0];
  if (level === undefined || !line.body.startsWith(level)) return false;
  const rest = line.body.slice(level.length);
  return (
    /^\s*at /.test(rest) || !(hasFailureLabel(rest) || PLACE.test(rest) || line.template.group === lead.template.group)
  );
}

/** Log lines of one millisecond and one process are parts of one record. */
const isSameRecord = (lead: LogLine, line: LogLine): boolean =>
  /\d[.,]\d{3}/.test(lead.text.slice(0, RECORD_STAMP_CHARS)) &&
  line.text.startsWith(lead.text.slice(0, RECORD_STAMP_CHARS));

/** A lead such as "Failed tests:" owns the paragraph that follows it. */
function announcesList({ lead, lines }: Block, afterBlank: boolean): boolean {
  return (
    lead.text.trimEnd().endsWith(':') &&
    lead.template.kind === 'message' &&
    lines.length < MAX_LISTED &&
    (!afterBlank || lines.length === 1)
  );
}

/** The fields of one record stand side by side, close under its heading. */
function isField({ lead }: Block, line: LogLine): boolean {
  return (
    lead.template.kind !== 'title' &&
    line.parent !== undefined &&
    line.parent === lead.parent &&
    linesAbove(line, MAX_FIELDS).includes(line.parent)
  );
}

/** Whether a graded line is part of the open block, and no new one. */
function explains(block: Block, line: LogLine, isIndented: boolean, afterBlank: boolean): boolean {
  const { kind, grade, group } = line.template;
  if (block.grade < GRADE.trouble && grade >= GRADE.trouble) return false;
  if (kind === 'outcome') return !afterBlank && !block.lines.some(({ template }) => template.kind === 'outcome');
  // A changed line of a diff may quote any word.
  if (/^[-+]\s\s/.test(line.body) && /^[-+ ]/.test(block.lines.at(-1)?.body ?? '')) return true;
  if (kind === 'cause' || kind === 'detail' || kind === 'value' || grade === GRADE.wrapped) return true;
  const previous = block.lines.findLast((own) => opensBlock(own)) ?? block.lead;
  if (kind === 'opener') return !afterBlank || previous.template.kind === 'cause' || !block.message;
  if (previous.template.kind === 'opener') return true;
  if (line.template.isLogged) return isIndented;
  if (!block.message) return true;
  if (standsAlone(line) || line.template.isPlaced) return false;
  if (continuesRecord(block.lead, line)) return true;
  if (isIndented || (previous.template.kind === 'cause' && previous === block.lines.at(-1))) return true;
  if (!afterBlank && isField(block, line) && !block.lines.some((own) => own.template.group.lead === group.lead))
    return true;
  // A record such as "SEVERE: start-up failed" is followed by the exception that it is about.
  if (isStrong(line)) return !afterBlank && block.lines.length === 1 && block.lead.template.isLogged;
  return !afterBlank && group !== block.lead.template.group && grade <= block.grade && isStrong(block.lead);
}

/**
 * Gives a block the unmarked lines just above it that name it, in layouts with no indentation and no banner: the rest
 * of its paragraph, or the line that comes before each record in a list of failures.
 */
function adoptLeadIns(blocks: readonly OpenBlock[], run: Run): readonly Block[] {
  blocks.forEach((block, at) => {
    const { lead } = block;
    const { kind, isPlaced, isLogged, role } = lead.template;
    if (block.lines[0] !== lead || kind === 'title' || isPlaced || isLogged || role) return;
    const previous = blocks[at - 1];
    const next = blocks[at + 1];
    const taken = previous?.lines.at(-1)?.number ?? 0;
    const { above } = lead;

    let leadIn = paragraphAbove(lead, taken);
    if (!leadIn && above && isUnmarked(above) && !run.isRoutine(above)) {
      const continuesList = previous && previous.leadIn.length > 0 && isNear(previous, block);
      const startsList = above.number > taken && next?.lead.above && isNear(block, next) && isUnmarked(next.lead.above);
      if (continuesList || startsList) leadIn = [above];
    }
    if (!leadIn || leadIn.length === 0) return;
    if (previous && leadIn[0] === previous.lines.at(-1)) previous.lines.pop();
    block.lines.unshift(...leadIn);
    block.leadIn = leadIn;
  });
  return blocks;
}

const isNear = (a: Block, b: Block): boolean => b.lead.number - a.lead.number <= RECORD_LINES;
const isUnmarked = (line: LogLine): boolean => line.template.kind === 'plain' && !line.template.role && !line.isScript;

/** The few lines between `lead` and a blank line, a passed test or its heading, if none of them is another block's. */
function paragraphAbove(lead: LogLine, taken: number): LogLine[] | undefined {
  const paragraph: LogLine[] = [];
  for (let first = lead; paragraph.length <= MAX_LEAD_IN; paragraph.unshift(first)) {
    const { above } = first;
    if (!above) return first.number === 1 ? paragraph : undefined;
    const { kind } = above.template;
    if (kind === 'blank' || kind === 'pass' || above === lead.parent) return paragraph;
    if (above.number <= taken || opensBlock(above)) return undefined;
    if (!isUnmarked(above) && kind !== 'frame' && kind !== 'value' && kind !== 'caption') return undefined;
    first = above;
  }
  return undefined;
}
