import { follows, type Line } from '../text/line.ts';
import { type Block, opensBlock } from './blocks.ts';

const MAX_PARENTS = 3;
const MAX_PARAGRAPH_LEAD_IN = 3;
/** Failures that start this near each other are records of one list. */
const RECORD_LINES = 8;

/** The lines without which a block would be read as part of whatever stands above it. */
export function headingsOf(block: Block): Line[] {
  const headings = new Set(block.caption ? [block.caption] : []);
  const top = block.caption?.template.kind === 'caption' ? block.caption : undefined;
  for (const start of [block.lead, top]) {
    let count = 0;
    for (let parent = start?.parent; parent && count < MAX_PARENTS; parent = parent.parent) {
      if (!canHead(parent, block)) continue;
      headings.add(parent);
      count += 1;
    }
  }
  return [...headings];
}

function canHead(parent: Line, block: Block): boolean {
  const { kind, role } = parent.template;
  if (kind === 'title' || kind === 'caption') return true;
  if (parent.template.isPlaced && block.lead.template.kind === 'title') return true;
  // An indented title names itself; under a banner, the banner does.
  if (block.lead.template.kind === 'title' && parent.template.group.count > 8) return false;
  if (block.caption?.template.kind === 'banner' && parent !== block.caption) return false;
  if (kind === 'pass') return !/^\s*\d/.test(block.caption?.text ?? '') && block.lead.template.kind !== 'title';
  return !role && !parent.isScript && (kind === 'plain' || kind === 'banner' || kind === 'frame');
}

/**
 * Gives a block the unmarked lines just above it that name it, in layouts with no indentation and no banner: the rest
 * of its paragraph, or the line that comes before each record in a list of failures.
 */
export function adoptLeadIns(
  blocks: readonly Block[],
  lines: readonly Line[],
  isRoutine: (line: Line) => boolean,
): Map<Block, Line[]> {
  const leadIns = new Map<Block, Line[]>();
  blocks.forEach((block, at) => {
    const { lead } = block;
    const [previous, next] = [blocks[at - 1], blocks[at + 1]];
    if (block.lines[0] !== lead || lead.template.isPlaced || lead.template.isLogged || lead.template.role) return;
    const taken = previous?.lines.at(-1)?.index ?? -1;
    const above = lines[lead.index - 1];

    let leadIn = lead.template.kind === 'title' ? undefined : paragraphAbove(lead, lines, taken);
    if (!leadIn && above && follows(lead, above) && isUnmarked(above) && lead.template.kind !== 'title') {
      const continuesList = previous && leadIns.has(previous) && isNear(previous, block);
      const nextAbove = next && lines[next.lead.index - 1];
      const startsList = above.index > taken && nextAbove && isNear(block, next) && isUnmarked(nextAbove);
      if ((continuesList || startsList) && !isRoutine(above)) leadIn = [above];
    }
    if (!leadIn || leadIn.length === 0) return;
    if (previous && leadIn[0] === previous.lines.at(-1)) previous.lines.pop();
    block.lines.unshift(...leadIn);
    leadIns.set(block, leadIn);
  });
  return leadIns;
}

const isNear = (a: Block, b: Block): boolean => b.lead.number - a.lead.number <= RECORD_LINES;
const isUnmarked = (line: Line): boolean => line.template.kind === 'plain' && !line.template.role && !line.isScript;

const endsParagraph = (line: Line, lead: Line): boolean =>
  line.template.kind === 'blank' || line.template.kind === 'pass' || line === lead.parent;

/** The few lines between `lead` and a blank line, a passed test or its heading, if none of them is anyone else's. */
function paragraphAbove(lead: Line, lines: readonly Line[], taken: number): Line[] | undefined {
  let first = lead;
  for (let count = 0; count <= MAX_PARAGRAPH_LEAD_IN; count += 1) {
    const above = lines[first.index - 1];
    if (first.number === 1 || (above && follows(first, above) && endsParagraph(above, lead))) {
      return lines.slice(first.index, lead.index);
    }
    if (!above || !follows(first, above) || above.index <= taken || opensBlock(above)) return undefined;
    const { kind } = above.template;
    if (!isUnmarked(above) && kind !== 'frame' && kind !== 'value' && kind !== 'caption') return undefined;
    first = above;
  }
  return undefined;
}
