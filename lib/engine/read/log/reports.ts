import { inOrder } from '../../input/lines.ts';
import { GRADE } from '../../signals/grade.ts';
import { ANNOUNCEMENT, LIBRARY_CODE, PLACE } from '../../signals/vocabulary.ts';
import type { Block } from './blocks.ts';
import type { LogLine } from './line.ts';
import { isStrong } from './run.ts';

/** A block, with what it says and whose it is. */
export interface Report {
  readonly block: Block;
  /** The line that best says what went wrong. */
  readonly message: LogLine;
  /** The lines without which it would be read as part of whatever stands above it. */
  readonly headings: readonly LogLine[];
  /** The line that says whose failure it is. */
  readonly name: LogLine | undefined;
  readonly grade: number;
  /** It has a title, a caption or a place of its own: a test or a diagnostic, and no stray log line. */
  readonly isNamed: boolean;
  /** It is a failed test's name and no more, as in a runner's progress or summary. */
  readonly isMention: boolean;
}

const MAX_PARENTS = 3;

export const isOwnPlace = (line: LogLine): boolean => PLACE.test(line.text) && !LIBRARY_CODE.test(line.text);
export const isTitled = ({ lead }: Block): boolean => lead.template.kind === 'title';

/** It names one test, however many failed checks stand under it. */
export const headsTest = ({ template: { kind }, body }: LogLine): boolean =>
  kind === 'caption' || (kind === 'title' && !/[/\\]\S+\s*$/.test(body)) || ANNOUNCEMENT.test(body);

export function reportOf(block: Block): Report {
  const { lead, lines, caption } = block;
  const message = messageOf(block);
  const headings = headingsOf(block);
  const isHeaded = isTitled(block) || caption !== undefined;
  // Trouble with a heading or a trace, and with a place in the project or two values, is a failed check in any words.
  const isFailedCheck =
    block.grade >= GRADE.trouble &&
    (isHeaded || headings.length > 0 || lines[1]?.template.kind === 'frame') &&
    (lines.some(isOwnPlace) || hasBothValues(block));
  return {
    block,
    message,
    headings,
    name: isTitled(block)
      ? lead
      : (caption ?? headings.findLast(({ template }) => template.kind !== 'frame') ?? headings.at(-1)),
    grade: isFailedCheck ? GRADE.label : block.grade,
    isNamed:
      isFailedCheck ||
      (isHeaded && block.grade >= GRADE.report) ||
      message.template.isPlaced ||
      (isStrong(message) && !lead.template.isLogged && lines.some(isOwnPlace)) ||
      (block.grade === GRADE.placed && lines[1]?.template.kind === 'frame'),
    isMention:
      isTitled(block) &&
      !block.message &&
      lines.every(({ template }, at) => at < 2 || template.indent <= lead.template.indent) &&
      lines.length <= 4,
  };
}

const hasBothValues = ({ lead, lines }: Block): boolean =>
  lead.template.kind === 'value' && lines.filter(({ template }) => template.kind === 'value').length > 1;

/** The recognised message, or else the first words under the title. */
function messageOf({ lead, message, lines }: Block): LogLine {
  if (message && (isStrong(message) || message === lead)) return message;
  if (!message && lead.template.kind === 'outcome') return lead;
  return message ?? lines.find(({ number, template }) => number > lead.number && template.kind === 'plain') ?? lead;
}

function headingsOf(block: Block): readonly LogLine[] {
  const { lead, caption, leadIn } = block;
  const headings = caption ? [caption, ...leadIn] : [...leadIn];
  for (const start of caption?.template.kind === 'caption' ? [lead, caption] : [lead]) {
    let count = 0;
    for (let { parent } = start; parent && count < MAX_PARENTS; parent = parent.parent) {
      if (!canHead(parent, block)) continue;
      headings.push(parent);
      count += 1;
    }
  }
  return inOrder(headings);
}

function canHead(parent: LogLine, block: Block): boolean {
  const { kind, role, isPlaced, group } = parent.template;
  if (kind === 'title' || kind === 'caption' || (isPlaced && isTitled(block))) return true;
  // An indented title names itself; under a banner, the banner does.
  if (isTitled(block) && group.count > 8) return false;
  if (block.caption?.template.kind === 'banner' && parent !== block.caption) return false;
  if (kind === 'pass') return !/^\s*\d/.test(block.caption?.text ?? '') && !isTitled(block);
  return !role && !parent.isScript && (kind === 'plain' || kind === 'banner' || kind === 'frame');
}
