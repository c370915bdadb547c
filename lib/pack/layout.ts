import { foldedResultsLine, resultLine, type Tally, tallyLine } from './lines.ts';
import type { Call } from './outline.ts';
import type { Group, Piece } from './pieces.ts';

/** Where the optional sections of a result start out: a line each, a count under the result, or the last count. */
type Placement = 'lines' | 'own-count' | 'last-count';

/** What a summary folds to make room. */
export interface Folding {
  readonly ofSucceeded: Placement;
  readonly ofOthers: Placement;
  /** Succeeded results with nothing required are counted, and not listed. */
  readonly foldsResults: boolean;
}

/** From the mildest. Pointer lines go before result lines, and those of succeeded results before the others. */
export const FOLDINGS: readonly Folding[] = [false, true].flatMap((foldsResults): Folding[] => [
  { foldsResults, ofSucceeded: 'lines', ofOthers: 'lines' },
  { foldsResults, ofSucceeded: 'last-count', ofOthers: 'lines' },
  { foldsResults, ofSucceeded: 'last-count', ofOthers: 'own-count' },
  { foldsResults, ofSucceeded: 'last-count', ofOthers: 'last-count' },
]);

const NOTHING: Tally = { sections: 0, chars: 0 };
/** Whose count a section is in: its result's, or the one that ends the summary. */
type Counter = Call | 'last';

/** A summary in the making. It starts as short as its folding allows, and prices each change exactly. */
export class Layout {
  readonly #heading: string;
  readonly #groups: readonly Group[];
  readonly #folding: Folding;
  /** Results that started out folded, and those that still are. */
  readonly #foldable = new Set<Call>();
  readonly #folded = new Set<Call>();
  readonly #tallies = new Map<Counter, Tally>();
  readonly #grown = new Map<Piece, string>();
  #chars: number;

  constructor(heading: string, groups: readonly Group[], folding: Folding) {
    this.#heading = heading;
    this.#groups = groups;
    this.#folding = folding;
    let chars = heading.length;
    for (const { call, line, requiredChars, optionalChars, optional } of groups) {
      if (folding.foldsResults && call.status === 'succeeded' && requiredChars === 0) {
        this.#foldable.add(call);
        this.#folded.add(call);
      } else chars += line.length + requiredChars;
      const counter = this.#counterUnder(call);
      if (counter) this.#tallies.set(counter, this.#recounted(counter, optional.sections, optional.chars));
      else chars += optionalChars;
    }
    for (const [counter, tally] of this.#tallies) chars += tallyLine(tally, counter !== 'last').length;
    this.#chars = chars + foldedResultsLine(this.#folded.size).length;
  }

  /** The length of what `render` would return. */
  get chars(): number {
    return this.#chars;
  }

  /** What stands for a piece. Nothing does while it is only counted. */
  blockOf(piece: Piece): string | undefined {
    return this.#grown.get(piece) ?? (this.#firstCounterOf(piece) ? undefined : piece.least);
  }

  isWhole(piece: Piece): boolean {
    return piece.whole !== undefined && this.blockOf(piece) === piece.whole;
  }

  isListed(call: Call): boolean {
    return !this.#folded.has(call);
  }

  /** The characters that `show` would add. */
  costOf(piece: Piece, block: string): number {
    const counter = this.#counterOf(piece);
    if (!counter) return block.length - (this.blockOf(piece) ?? '').length;
    const { call } = piece.part;
    const tallyAfter = tallyLine(this.#countedWithout(counter, piece), counter !== 'last');
    const cost = block.length + tallyAfter.length - this.#tallyLineOf(counter).length;
    if (this.isListed(call)) return cost;
    const folded = this.#folded.size;
    return cost + resultLine(call).length + foldedResultsLine(folded - 1).length - foldedResultsLine(folded).length;
  }

  /** Lets `block` stand for a piece, under its result's line. */
  show(piece: Piece, block: string): void {
    this.#chars += this.costOf(piece, block);
    const counter = this.#counterOf(piece);
    if (counter) this.#tallies.set(counter, this.#countedWithout(counter, piece));
    this.#folded.delete(piece.part.call);
    this.#grown.set(piece, block);
  }

  render(): string {
    const blocks = [this.#heading];
    for (const { call, line, pieces } of this.#groups) {
      if (!this.isListed(call)) continue;
      blocks.push(line, pieces.map((piece) => this.blockOf(piece) ?? '').join(''), this.#tallyLineOf(call));
    }
    blocks.push(foldedResultsLine(this.#folded.size), this.#tallyLineOf('last'));
    return blocks.join('');
  }

  #firstCounterOf({ part: { call, isRequired } }: Piece): Counter | undefined {
    return isRequired ? undefined : this.#counterUnder(call);
  }

  /** Where the optional sections of a result are counted at first. */
  #counterUnder(call: Call): Counter | undefined {
    const placement = call.status === 'succeeded' ? this.#folding.ofSucceeded : this.#folding.ofOthers;
    if (placement === 'last-count' || this.#foldable.has(call)) return 'last';
    return placement === 'own-count' ? call : undefined;
  }

  #counterOf(piece: Piece): Counter | undefined {
    return this.#grown.has(piece) ? undefined : this.#firstCounterOf(piece);
  }

  #recounted(counter: Counter, moreSections: number, moreChars: number): Tally {
    const { sections, chars } = this.#tallies.get(counter) ?? NOTHING;
    return { sections: sections + moreSections, chars: chars + moreChars };
  }

  #countedWithout(counter: Counter, { part }: Piece): Tally {
    return this.#recounted(counter, -1, -(part.section.text?.length ?? 0));
  }

  #tallyLineOf(counter: Counter): string {
    return tallyLine(this.#tallies.get(counter) ?? NOTHING, counter !== 'last');
  }
}
