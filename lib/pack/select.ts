import { compareText } from '../base/text.ts';
import { choose } from '../budget/choose.ts';
import type { Layout } from './layout.ts';
import { excerptBlock } from './lines.ts';
import type { Part } from './outline.ts';
import type { Piece } from './pieces.ts';

/** Reads a text once, and then gives its best lines within any room, each with its line end; or none. */
export type Excerpter = (text: string) => { within(room: number): string };

/** With less than this each, a few sections get a useful excerpt rather than all a useless one. */
const USEFUL_SHARE = 240;
/** No line of text with a marker on each side is shorter. */
const LEAST_EXCERPT = 24;

const hasOwnWayBack = (part: Part): boolean => part.sourceHash !== undefined || part.pointer !== undefined;
const isEvidence = ({ part: { section } }: Piece): boolean => section.kind === 'evidence' && section.text !== undefined;

/** The order in which optional sections get room. Sorting is stable, so the document's order breaks ties. */
function byClaim({ part: a }: Piece, { part: b }: Piece): number {
  return (
    a.section.priority - b.section.priority ||
    Number(hasOwnWayBack(a)) - Number(hasOwnWayBack(b)) ||
    compareText(a.call.id, b.call.id) ||
    compareText(a.section.name, b.section.name)
  );
}

/** Spends what a layout leaves of the budget on optional sections. With an excerpter, evidence may be shown in part. */
export function select(layout: Layout, pieces: readonly Piece[], budget: number, excerpter?: Excerpter): void {
  const rivals = pieces.filter((piece) => !piece.part.isRequired && !layout.isWhole(piece)).sort(byClaim);
  // A section that is shorter than its pointer line is left out only by folding, and is the first to come back.
  const short = rivals.filter((piece) => piece.least === piece.whole && layout.isListed(piece.part.call));
  keepWhole(layout, short, budget);
  if (excerpter) keepWithExcerpts(layout, rivals, budget, excerpter);
  else keepWhole(layout, rivals, budget);
}

/** Once some evidence needs an excerpt, evidence of a later priority waits: whole, it would take that excerpt's room. */
function keepWithExcerpts(layout: Layout, rivals: readonly Piece[], budget: number, excerpter: Excerpter): void {
  const isLeftOut = (piece: Piece): boolean => !layout.isWhole(piece);
  const waiting: Piece[][] = [];
  for (const tier of tiersOf(rivals)) {
    keepWhole(layout, waiting.length > 0 ? tier.filter((piece) => !isEvidence(piece)) : tier, budget);
    const evidence = tier.filter(isEvidence).filter(isLeftOut);
    if (evidence.length > 0) waiting.push(evidence);
  }
  for (const tier of waiting) {
    keepWhole(layout, tier, budget);
    shareRoom(layout, tier.filter(isLeftOut), budget, excerpter);
  }
}

/** Keeps each piece that fits, in the order given. */
function keepWhole(layout: Layout, pieces: readonly Piece[], budget: number): void {
  const offers = pieces.flatMap((piece) =>
    piece.whole && !layout.isWhole(piece) ? { piece, block: piece.whole } : [],
  );
  choose(offers, budget - layout.chars, {
    cost: ({ piece, block }) => layout.costOf(piece, block),
    worth: () => 1,
    keep: ({ piece, block }) => void layout.show(piece, block),
  });
}

/** Splits sorted pieces by priority. */
function tiersOf(pieces: readonly Piece[]): Piece[][] {
  const tiers: Piece[][] = [];
  for (const piece of pieces) {
    const tier = tiers.at(-1);
    if (tier?.[0]?.part.section.priority === piece.part.section.priority) tier.push(piece);
    else tiers.push([piece]);
  }
  return tiers;
}

/** Gives each piece an equal share of the room. What one does not use goes to those after it. */
function shareRoom(layout: Layout, pieces: readonly Piece[], budget: number, excerpter: Excerpter): void {
  for (const [index, piece] of pieces.entries()) {
    const room = budget - layout.chars;
    const share = Math.max(Math.floor(room / (pieces.length - index)), Math.min(room, USEFUL_SHARE));
    const block = excerptWithin(layout, piece, share, excerpter);
    if (block) layout.show(piece, block);
  }
}

function excerptWithin(layout: Layout, piece: Piece, share: number, excerpter: Excerpter): string | undefined {
  const blockOf = (excerpt: string): string => excerptBlock(piece.part, piece.wayBack, excerpt.replace(/\n$/, ''));
  const frame = layout.costOf(piece, blockOf('')) - 1;
  if (share - frame < LEAST_EXCERPT) return undefined;

  const excerpts = excerpter(piece.part.section.text ?? '');
  for (let room = share - frame; room >= LEAST_EXCERPT; ) {
    const excerpt = excerpts.within(room);
    if (excerpt === '') break;
    const block = blockOf(excerpt);
    const cost = layout.costOf(piece, block);
    if (cost <= share) return block;
    // Escapes or a longer fence made it grow, so ask for less in proportion.
    room = Math.floor((Math.min(room, excerpt.length) * (share - frame)) / (cost - frame));
  }
  return undefined;
}
