import { GRADE } from '../signals/grade.ts';
import { BARE_PLACE } from '../signals/vocabulary.ts';
import { follows, type Line } from '../text/line.ts';

/** One failure or warning: the lines that belong together. */
export interface Block {
  /** The graded line that opened it. */
  readonly lead: Line;
  /** The line that says what went wrong, if one was recognised. */
  message: Line | undefined;
  /** The caption or banner that it stands under. */
  readonly caption: Line | undefined;
  /** Its own lines, in order. No other block has them. */
  readonly lines: Line[];
  grade: number;
}

/** Unindented lines of no known kind that may follow a failure and still belong to it. */
const MAX_LOOSE_LINES = 2;
const MAX_BLANK_LINES = 2;
const RECORD_STAMP_CHARS = 24;
const MAX_QUOTED_LINES = 8;
const MAX_LISTED = 20;
const MAX_FIELDS = 6;

export const isStrong = (line: Line): boolean => line.template.grade >= GRADE.report;
export const opensBlock = (line: Line): boolean =>
  line.template.grade > 0 &&
  line.template.kind !== 'totals' &&
  !line.isScript &&
  !line.isName &&
  !isQuotedByFrame(line);
const isQuotedByFrame = ({ parent }: Line): boolean =>
  parent?.template.kind === 'frame' && /^\s*File "/.test(parent.text);

/** A diagnostic that names its own place needs no title, and is no part of another's explanation. */
const standsAlone = (line: Line): boolean =>
  line.template.kind === 'title' || line.template.role === 'verdict' || (isStrong(line) && line.template.isPlaced);

/** Divides the held lines into blocks. `isRoutine` tells a line of the run's ordinary chatter. */
export function findBlocks(lines: readonly Line[], isRoutine: (line: Line) => boolean): Block[] {
  const blocks: Block[] = [];
  const byCaption = new Map<Line, Block>();
  let open: Block | undefined;
  let [blanks, loose] = [0, 0];
  /** The first line that no block has yet. */
  let free = 0;
  let preamble: { readonly from: number; readonly lead: Line } | undefined;

  for (const line of lines) {
    const isAdjacent = follows(line, lines[line.index - 1]);
    if (line.template.kind === 'blank' && isAdjacent) {
      // The closing brackets of a printed value are no gap.
      if (!/^[\s+-]+[{}[\]()"]/.test(line.text) && ++blanks > MAX_BLANK_LINES) open = undefined;
      continue;
    }
    const announced = line.template.kind === 'frame' ? messageAnnouncedBy(line, lines) : undefined;
    if (announced) preamble = { from: line.index, lead: announced };
    const fit = open && isAdjacent && !announced ? fitOf(open, line, lines, blanks > 0) : 'no';
    blanks = 0;
    if (fit === 'no' || (fit === 'loose' && (isRoutine(line) || ++loose > MAX_LOOSE_LINES))) open = undefined;

    if (!open && opensBlock(line)) {
      const caption = captionOf(line, byCaption);
      const owner = caption && byCaption.get(caption);
      loose = 0;
      if (owner && owner === blocks.at(-1) && resumes(owner, line)) open = owner;
      else {
        open = { lead: line, message: undefined, caption, lines: [], grade: 0 };
        blocks.push(open);
        const ownsCaption = caption && !owner && caption.index >= free && !standsAlone(line);
        if (ownsCaption) byCaption.set(caption, open);
        free = ownsCaption ? caption.index : preamble?.lead === line ? preamble.from : line.index;
      }
    }
    if (open) {
      for (; free <= line.index; free += 1) absorb(open, lines[free] as Line);
    }
  }
  return blocks;
}

/** Some tools print the place, then its code, and the message last. Given such a place, this is the message. */
function messageAnnouncedBy(place: Line, lines: readonly Line[]): Line | undefined {
  if (!BARE_PLACE.test(place.text)) return undefined;
  const after = lines.slice(place.index + 1, place.index + 1 + MAX_QUOTED_LINES);
  const at = after.findIndex(opensBlock);
  const lead = after[at];
  if (lead?.template.kind !== 'message' || lead.template.isPlaced || lead.number !== place.number + at + 1)
    return undefined;
  return after.slice(0, at).some(({ template }) => template.kind === 'source') ? lead : undefined;
}

function absorb(block: Block, line: Line): void {
  block.lines.push(line);
  if (!opensBlock(line)) return;
  const { kind, grade } = line.template;
  const tells = kind !== 'title' && kind !== 'opener' && kind !== 'outcome';
  if (tells && (!block.message || clarityOf(line) > clarityOf(block.message))) block.message = line;
  block.grade = Math.max(block.grade, grade);
}

const clarityOf = (line: Line): number => (line.template.kind === 'detail' ? 2 : Number(isStrong(line)));

/** The nearest numbered or bulleted heading by indentation, else the banner that governs the line. */
function captionOf(line: Line, byCaption: ReadonlyMap<Line, Block>): Line | undefined {
  for (let parent = line.parent; parent; parent = parent.parent) if (parent.template.kind === 'caption') return parent;
  if (standsAlone(line)) return undefined;
  // A banner within a failure's report, such as one over its captured output, heads no failure of its own.
  for (let banner = line.banner; banner; banner = banner.banner) if (byCaption.has(banner)) return banner;
  return line.template.isLogged || line.template.grade < GRADE.trouble ? undefined : line.banner;
}

/** Whether a graded line further down under a block's caption still explains that block. */
function resumes(block: Block, line: Line): boolean {
  if (line.template.kind === 'detail' || !block.message || !isStrong(line)) return true;
  return !standsAlone(line) && line.template.group.lead !== block.message.template.group.lead;
}

function fitOf(block: Block, line: Line, lines: readonly Line[], afterBlank: boolean): 'yes' | 'loose' | 'no' {
  const { kind, indent, role } = line.template;
  if (role || line.isScript || line.isName) return 'no';
  if (kind === 'pass' || kind === 'totals' || kind === 'title' || kind === 'banner' || kind === 'caption') return 'no';
  const isIndented = indent > (block.caption?.template.kind === 'caption' ? block.caption : block.lead).template.indent;
  if (opensBlock(line)) return explains(block, line, isIndented, afterBlank) ? 'yes' : 'no';
  if (kind === 'entry') return isIndented ? 'yes' : isSameRecord(block.lead, line) ? 'loose' : 'no';
  if (kind !== 'plain' || isIndented || (!afterBlank && isField(block, line))) return 'yes';
  if (block.lead.parent && (indent <= block.lead.parent.template.indent || block.lead.template.kind === 'title'))
    return 'no';
  if (announcesList(block, afterBlank)) return 'yes';

  const next = lines[line.index + 1];
  if (follows(next, line)) {
    // It introduces more frames or code, or else heads something new.
    if (next.template.kind === 'frame' || next.template.kind === 'source') return 'yes';
    if ((line.text.endsWith(':') || next.text.endsWith(':')) && lines[next.index + 1]?.template.kind === 'frame')
      return 'yes';
    if (next.template.indent > indent && opensBlock(next) && (block.message || !line.text.endsWith(':'))) return 'no';
  }
  return afterBlank && block.message && !block.caption?.isName ? 'no' : 'loose';
}

/** Log lines of one millisecond and one process are parts of one record. */
const isSameRecord = (lead: Line, line: Line): boolean =>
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
function isField({ lead }: Block, { parent, index }: Line): boolean {
  return (
    lead.template.kind !== 'title' &&
    parent !== undefined &&
    parent === lead.parent &&
    index - parent.index <= MAX_FIELDS
  );
}

/** Whether a graded line is part of the open block, and no new one. */
function explains(block: Block, line: Line, isIndented: boolean, afterBlank: boolean): boolean {
  const { kind, grade, group } = line.template;
  if (block.grade < GRADE.trouble && grade >= GRADE.trouble) return false;
  if (kind === 'outcome') return !afterBlank && !block.lines.some(({ template }) => template.kind === 'outcome');
  if (kind === 'cause' || kind === 'detail' || kind === 'value' || grade === GRADE.wrapped) return true;
  const previous = block.lines.findLast((own) => opensBlock(own)) ?? block.lead;
  if (kind === 'opener') return !afterBlank || previous.template.kind === 'cause' || !block.message;
  if (previous.template.kind === 'opener') return true;
  if (line.template.isLogged) return isIndented;
  if (!block.message) return true;
  if (standsAlone(line) || line.template.isPlaced) return false;
  if (isIndented || (previous.template.kind === 'cause' && previous === block.lines.at(-1))) return true;
  if (!afterBlank && isField(block, line) && !block.lines.some((own) => own.template.group.lead === group.lead))
    return true;
  // A record such as "SEVERE: start-up failed" is followed by the exception that it is about.
  if (isStrong(line)) return !afterBlank && block.lines.length === 1 && block.lead.template.isLogged;
  return !afterBlank && group !== block.lead.template.group && grade <= block.grade && isStrong(block.lead);
}
