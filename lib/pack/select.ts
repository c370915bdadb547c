import { runsOf } from '../base/lists.ts';
import { compareText, counted } from '../base/text.ts';
import type { CheckedSection } from './document.ts';
import type { Layout } from './layout.ts';
import type { SectionPiece } from './pieces.ts';

export interface Excerpt {
  /** Each line has its line end. Empty if none fits. */
  readonly text: string;
  readonly failuresLeftOut: number | 'some';
  /** The secrets that were masked in the whole section. */
  readonly masks: number;
}

/** Reads a section once, and then gives its best lines within any room. */
export type Excerpter = (part: CheckedSection) => (room: number) => Excerpt;

const NO_EXCERPT: Excerpt = { text: '', failuresLeftOut: 0, masks: 0 };
/** With less than this each, a few sections get a useful excerpt rather than all a useless one. */
const USEFUL_SHARE = 240;
/** Less would hold two gap markers and hardly a word. */
const LEAST_EXCERPT = 40;
/** Reading a text is the costly part, so we stop after this many texts have had no line that fits. */
const MOST_MISSES = 20;
const COUNT_LINES_CHARS = 120;

const hasOwnWayBack = (part: CheckedSection): boolean => part.sourceHash !== undefined || part.pointer !== undefined;
const isEvidence = ({ part: { section } }: SectionPiece): boolean =>
  section.kind === 'evidence' && section.text !== undefined;

/** The order in which optional sections get room. Sorting is stable, so the document's order breaks ties. */
function byPriority({ part: a }: SectionPiece, { part: b }: SectionPiece): number {
  return (
    a.section.priority - b.section.priority ||
    Number(hasOwnWayBack(a)) - Number(hasOwnWayBack(b)) ||
    compareText(a.result.id, b.result.id) ||
    compareText(a.section.name, b.section.name)
  );
}

export const inOrderOfRoom = (pieces: readonly SectionPiece[]): SectionPiece[] =>
  pieces.filter(({ part }) => !part.isRequired).sort(byPriority);

/** Spends what a layout leaves of the budget on the optional sections, in order. With an excerpter, evidence may be shown in part. */
export function select(layout: Layout, pieces: readonly SectionPiece[], budget: number, excerpter?: Excerpter): void {
  const candidates = pieces.filter((piece) => !layout.isWhole(piece));
  // A section that is shorter than its pointer line is left out only by folding, and is the first to come back.
  const short = candidates.filter((piece) => piece.least === piece.whole && layout.isListed(piece.part.result));
  keepWhole(layout, short, budget);
  if (excerpter) keepWithExcerpts(layout, candidates, budget, excerpter);
  else keepWhole(layout, candidates, budget);
}

/** Once some evidence needs an excerpt, evidence of a later priority waits: whole, it would take that excerpt's room. */
function keepWithExcerpts(
  layout: Layout,
  candidates: readonly SectionPiece[],
  budget: number,
  excerpter: Excerpter,
): void {
  const isLeftOut = (piece: SectionPiece): boolean => !layout.isWhole(piece);
  const waiting: SectionPiece[][] = [];
  for (const tier of runsOf(candidates, ({ part }) => part.section.priority)) {
    keepWhole(layout, waiting.length > 0 ? tier.filter((piece) => !isEvidence(piece)) : tier, budget);
    const evidence = tier.filter(isEvidence).filter(isLeftOut);
    if (evidence.length > 0) waiting.push(evidence);
  }
  let misses = 0;
  for (const tier of waiting) {
    keepWhole(layout, tier, budget);
    for (const [piece, share] of sharesOf(layout, tier.filter(isLeftOut), budget)) {
      if (misses >= MOST_MISSES) break;
      if (!showExcerpt(layout, piece, share, excerpter)) misses += 1;
    }
  }
}

/** Keeps each piece that fits, in the order given. */
function keepWhole(layout: Layout, pieces: readonly SectionPiece[], budget: number): void {
  for (const piece of pieces) {
    const { whole } = piece;
    // Pricing is slow, and a section that is only counted frees no more than the two lines of counts.
    const mayFit =
      whole && whole.length - Math.max(COUNT_LINES_CHARS, layout.blockOf(piece)?.length ?? 0) <= budget - layout.chars;
    if (mayFit && !layout.isWhole(piece) && layout.costOf(piece, whole) <= budget - layout.chars)
      layout.show(piece, whole);
  }
}

function blockOf({ wording }: Layout, { part, wayBack, stored }: SectionPiece, excerpt: Excerpt): string {
  const { text, failuresLeftOut, masks } = excerpt;
  const notes = [];
  // The ref of a stored copy says so itself.
  if (masks > 0 && !(stored?.masks && 'ref' in stored)) notes.push(`${counted(masks, 'secret')} masked`);
  if (failuresLeftOut !== 0) notes.push(`${counted(failuresLeftOut, 'failure')} left out`);
  return wording.excerptBlock(part, wayBack, notes, text.replace(/\n$/, ''));
}

/** What an excerpt costs before its first line. */
function frameCostOf(layout: Layout, piece: SectionPiece, excerpt: Excerpt = NO_EXCERPT): number {
  return layout.costOf(piece, blockOf(layout, piece, { ...excerpt, text: '' })) - 1;
}

/** Offers each piece an equal share of the room that is left at its turn, if that is enough for an excerpt. */
function* sharesOf(layout: Layout, pieces: readonly SectionPiece[], budget: number): Generator<[SectionPiece, number]> {
  for (const [index, piece] of pieces.entries()) {
    const room = budget - layout.chars;
    const share = Math.max(Math.floor(room / (pieces.length - index)), Math.min(room, USEFUL_SHARE));
    if (share - frameCostOf(layout, piece) >= LEAST_EXCERPT) yield [piece, share];
  }
}

/** Returns whether any line of the piece fits its share. */
function showExcerpt(layout: Layout, piece: SectionPiece, share: number, excerpter: Excerpter): boolean {
  const within = excerpter(piece.part);
  for (let room = share - frameCostOf(layout, piece); room >= LEAST_EXCERPT; ) {
    const excerpt = within(room);
    if (excerpt.text === '') break;
    const block = blockOf(layout, piece, excerpt);
    const cost = layout.costOf(piece, block);
    if (cost <= share) {
      layout.show(piece, block);
      return true;
    }
    // Notes, escapes or a longer fence made it grow, so ask for less in proportion.
    const frame = frameCostOf(layout, piece, excerpt);
    room = Math.floor((Math.min(room, excerpt.text.length) * (share - frame)) / (cost - frame));
  }
  return false;
}
